import type { CollectionRef, Place } from '../collections/cell.js';
import type { FillKind } from '../collections/filler/kind.js';
import { GatewayError } from '../core/errors.js';
import { parseLanguage } from '../core/languages.js';
import { escapeText, type MarkedText } from '../core/marks.js';
import { quoted } from '../core/quoted.js';
import type { CatalogShape } from '../messages/bundle.js';
import type { Direction } from '../messages/decisions.js';
import { expandMessage } from '../messages/expand.js';
import { entriesOf, MessageError, pluralTypeOf, type Message } from '../messages/message.js';
import { isTranslatorCredits } from '../messages/translator-credits.js';

export interface Settings extends CatalogShape {
  provider?: string;
  glossaries?: string[];
}

/** The context is part of the source, so that a new one makes the translations stale. */
export interface Source extends Message {
  context?: string;
}

export const catalogKind: FillKind<Settings> = {
  name: 'catalog',
  route: ({ sourceLocale, provider, glossaries }) => ({ from: sourceLocale, provider, glossaries }),
  targets: ({ targetLocales }) => [...targetLocales],
  expand({ unit, value, sourceValue, from, to, settings, refusals }) {
    const { text, context } = decode(sourceValue);
    if (text !== undefined && isTranslatorCredits(text, context)) return { items: [], rebuild: () => encode({ text }) };
    const direction = { ...directionOf(settings, unit, to), from };
    const expansion = asFailure(() => expandMessage(decode(value), direction, refusals > 0));
    return {
      ...expansion,
      // An id that was derived from the text is a hash, which says nothing.
      key: /^[\da-f]{16}$/.test(unit) ? undefined : unit,
      context,
      rebuild: (translations) => asFailure(() => encode(expansion.rebuild(translations))),
    };
  },
};

export function catalogRef(tenant: string, name: string): CollectionRef {
  return { tenant, kind: catalogKind.name, name };
}

export function placeOf(id: string): Place {
  return { unit: id, field: '' };
}

/** Equal messages give equal values, whatever order their fields came in. */
export function encode({ text, forms, context }: Source): string {
  return JSON.stringify({ text, forms: forms && Object.fromEntries(entriesOf(forms)), context: context || undefined });
}

export function decode(value: string): Source {
  return JSON.parse(value) as Source;
}

/** A stored message's text and plural forms. */
export function wordingsOf(value: string): MarkedText[] {
  const { text = '', forms = {} } = decode(value);
  return [text, ...Object.values(forms)].map(escapeText);
}

export function directionOf({ syntax, sourceLocale }: Settings, id: string, to: string): Direction {
  return { syntax, from: sourceLocale, to, pluralType: pluralTypeOf(id) };
}

/** The canonical spelling of the source locale or of a target. */
export function ownLocale({ sourceLocale, targetLocales }: Settings, given: string): string {
  const locale = parseLanguage(given, 'locale');
  if (locale === sourceLocale || targetLocales.includes(locale)) return locale;
  const message = `The catalog has no locale "${locale}". Add it to "targetLocales", or use one of: ${[sourceLocale, ...targetLocales].join(', ')}.`;
  throw new GatewayError('invalid_request', message, { field: 'locale' });
}

export function noSuchPhrase(id: string): GatewayError {
  return new GatewayError('not_found', `The catalog has no phrase ${quoted(id)}.`);
}

function asFailure<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof MessageError
      ? new MessageError(`The phrase cannot be translated: ${error.message}.`)
      : error;
  }
}
