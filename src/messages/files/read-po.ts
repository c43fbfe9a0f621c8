import { canonicalLanguage } from '../../core/languages.js';
import type { Message } from '../message.js';
import { fileError, quoted } from './locale-file.js';
import { formReader, pluralFormsOf } from './plural-forms.js';
import { parsePo, type PoEntry } from './po-syntax.js';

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
  phrases(locale: string): PoPhrase[];
}

/** The charset that a PO file declares, from its first bytes read as Latin-1. A template says `CHARSET`. */
export function declaredPoCharset(start: string): string | undefined {
  const charset = /^\s*(?:msgstr\s*)?"[^\n]{0,2000}?Content-Type:[^"]{0,40}charset=([\w.:-]+)/im.exec(start)?.[1];
  return charset === 'CHARSET' ? undefined : charset;
}

export function readPo(content: string): PoFile {
  const all = parsePo(content);
  const seen = new Map<string, number>();
  for (const { context = '', msgid, line } of all) {
    const key = JSON.stringify([context, msgid]);
    if (seen.has(key)) throw fileError(line, `${quoted(msgid)} is already on line ${seen.get(key)}`);
    seen.set(key, line);
  }
  const head = all.find(({ msgid, context }) => msgid === '' && context === undefined);
  const entries = all.filter((entry) => entry !== head);
  const header = (name: string): string | undefined =>
    new RegExp(`^${name}:(.*)$`, 'im').exec(head?.texts[0] ?? '')?.[1]!.trim() || undefined;

  function phrases(locale: string): PoPhrase[] {
    const rule = header('Plural-Forms');
    const forms = formReader(rule && !rule.includes('INTEGER') ? rule : pluralFormsOf(locale).header, locale);
    return entries.map(({ plural, texts, ...entry }) => {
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
    });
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
