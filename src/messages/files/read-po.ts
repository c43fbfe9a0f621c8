import { canonicalLanguage } from '../../core/languages.js';
import type { Message } from '../message.js';
import { fileError, quoted } from './locale-file.js';
import { formReader, pluralFormsOf, type FormReader } from './plural-forms.js';
import type { PoEntry } from './po-syntax.js';

const SCRIPT_OF_MODIFIER: Record<string, string> = { latin: 'Latn', cyrillic: 'Cyrl' };

export interface PoPhrase extends Pick<PoEntry, 'line' | 'id' | 'context' | 'msgid' | 'fuzzy'> {
  source: Message;
  /** Absent while any of its texts is empty. */
  translation?: Message;
}

export interface PoFile {
  /** From the `Language` header. */
  locale: string | undefined;
  /** Whether any entry has a msgstr. A template has none. */
  isTranslated: boolean;
  phrases(locale: string): Iterable<PoPhrase>;
}

/** The charset that a PO file declares, from its first bytes read as Latin-1. A template says `CHARSET`. */
export function declaredPoCharset(start: string): string | undefined {
  const charset = /^\s*(?:msgstr\s*)?"[^\n]{0,2000}?Content-Type:[^"]{0,40}charset=([\w.:-]+)/im.exec(start)?.[1];
  return charset === 'CHARSET' ? undefined : charset;
}

export function readPo(all: readonly PoEntry[]): PoFile {
  const head = all.find(({ msgid, context }) => msgid === '' && context === undefined);
  const entries = all.filter((entry) => entry !== head);
  const header = (name: string): string | undefined =>
    new RegExp(`^${name}:(.*)$`, 'im').exec(head?.texts[0] ?? '')?.[1]!.trim() || undefined;

  function* phrases(locale: string): Generator<PoPhrase> {
    const rule = header('Plural-Forms');
    const forms = formReader(rule && !rule.includes('INTEGER') ? rule : pluralFormsOf(locale).header, locale);
    for (const entry of entries) yield phraseOf(entry, forms);
  }

  function phraseOf({ plural, texts, ...entry }: PoEntry, forms: FormReader | undefined): PoPhrase {
    const isDone = !texts.includes('');
    if (plural === undefined)
      return { ...entry, source: { text: entry.msgid }, translation: isDone ? { text: texts[0] } : undefined };
    if (isDone && !forms) throw fileError(head!.line, 'the Plural-Forms header is not a valid rule');
    if (isDone && texts.length !== forms!.count) {
      throw fileError(
        entry.line,
        `${quoted(entry.msgid)} has ${texts.length} forms, and the plural rule has ${forms!.count}`,
      );
    }
    return {
      ...entry,
      source: { forms: { one: entry.msgid, other: plural } },
      translation: isDone ? { forms: forms!.read(texts) } : undefined,
    };
  }

  return {
    locale: localeOf(header('Language')),
    isTranslated: entries.some(({ texts }) => texts.some(Boolean)),
    phrases,
  };
}

/** gettext writes `pt_BR`, `de_DE.UTF-8` and `sr@latin`. */
function localeOf(name: string | undefined): string | undefined {
  const [, language, region, modifier = ''] = /^([a-z]+)([^.@]*)(?:\.[^@]*)?(?:@(.*))?$/i.exec(name ?? '') ?? [];
  if (language === undefined) return undefined;
  const script = Object.hasOwn(SCRIPT_OF_MODIFIER, modifier) ? `-${SCRIPT_OF_MODIFIER[modifier]}` : '';
  return canonicalLanguage(language + script + region);
}
