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

export function isHeader({ msgid, context }: PoEntry): boolean {
  return msgid === '' && context === undefined;
}

export function headerField(header: PoEntry | undefined, name: string): string | undefined {
  return new RegExp(`^${name}:(.*)$`, 'im').exec(header?.texts[0] ?? '')?.[1]!.trim() || undefined;
}

export function readPo(all: readonly PoEntry[]): PoFile {
  const head = all.find(isHeader);
  const entries = all.filter((entry) => entry !== head);

  function* phrases(locale: string): Generator<PoPhrase> {
    const rule = headerField(head, 'Plural-Forms');
    const forms = formReader(rule && !rule.includes('INTEGER') ? rule : pluralFormsOf(locale).header, locale);
    for (const entry of entries) yield phraseOf(entry, forms);
  }

  function phraseOf(
    { plural, texts, line, id, context, msgid, fuzzy }: PoEntry,
    forms: FormReader | undefined,
  ): PoPhrase {
    const entry = { line, id, context, msgid, fuzzy };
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
    locale: localeOf(headerField(head, 'Language')),
    isTranslated: entries.some(({ texts }) => texts.some(Boolean)),
    phrases,
  };
}

/** gettext writes `pt_BR`, `de_DE.UTF-8` and `sr@latin`. */
export function localeOf(name: string | undefined): string | undefined {
  const [, language, region, modifier = ''] = /^([a-z]+)([^.@]*)(?:\.[^@]*)?(?:@(.*))?$/i.exec(name ?? '') ?? [];
  if (language === undefined) return undefined;
  const script = Object.hasOwn(SCRIPT_OF_MODIFIER, modifier) ? `-${SCRIPT_OF_MODIFIER[modifier]}` : '';
  return canonicalLanguage(language + script + region);
}
