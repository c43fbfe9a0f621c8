import { createHash } from 'node:crypto';
import { generalForm, type Message } from './message.js';

/** The id of a phrase that was given none. Programs keep these, so the formula never changes. */
export function defaultId(text: string, context = ''): string {
  return createHash('sha256')
    .update(JSON.stringify([text, context]))
    .digest('hex')
    .slice(0, 16);
}

/** The text that a phrase is known by: gettext's msgid. */
export function keyTextOf({ text, forms }: Message): string {
  return text ?? forms!.one ?? generalForm(forms!);
}
