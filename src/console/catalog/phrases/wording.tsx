import type { VNode } from 'preact';
import { entriesOf, type Message } from '../../../messages/message.js';
import { writtenIn } from '../../ui/wording.js';

/** The gateway gives a message that has only forms one of them as its text. */
export function ownText({ text, forms = {} }: Message): string | undefined {
  return Object.values(forms).includes(text!) ? undefined : text;
}

export function Wording({ message, locale }: { message: Message; locale: string }): VNode {
  return (
    <div class="wording" translate={false} {...writtenIn(locale)}>
      <p>{ownText(message)}</p>
      {entriesOf(message.forms ?? {}).map(([category, form]) => (
        <p>
          <small {...writtenIn('en')}>{category}</small> {form}
        </p>
      ))}
    </div>
  );
}
