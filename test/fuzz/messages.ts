import assert from 'node:assert/strict';
import { checkMessage, checkTranslation } from '../../src/messages/check.js';
import { expandMessage } from '../../src/messages/expand.js';
import { MessageError, type Syntax } from '../../src/messages/message.js';
import { parseText, writeText } from '../../src/messages/syntaxes.js';

/** Undefined if the work is refused as it should be. */
function unlessRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof MessageError)) throw error;
  }
}

/** A phrase is refused with a reason, or it is its own translation and survives being written. Gives whether it is valid. */
export function checkPhrase(text: string, syntax: Syntax): boolean {
  if (!unlessRefused(() => (checkMessage({ text }, syntax), true))) return false;
  const direction = { syntax, from: 'en', to: 'en', pluralType: 'cardinal' } as const;
  checkTranslation({ text }, { text }, direction);
  const written = writeText(parseText(text, syntax), syntax);
  assert.equal(writeText(parseText(written, syntax), syntax), written);
  for (const source of [{ text }, { forms: { one: text, other: text } }]) {
    unlessRefused(() => {
      const expansion = expandMessage(source, { ...direction, to: 'ru' }, true);
      expansion.rebuild(expansion.items);
    });
  }
  return true;
}
