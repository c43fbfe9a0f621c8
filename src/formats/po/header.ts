import { canonicalLanguage } from '../../core/languages.js';
import type { Edit, SourceFile } from '../kit/edits/edited-document.js';
import { type PoEntry, quote, writeField } from './po-syntax.js';

const MODIFIERS: Record<string, string> = { Latn: '@latin', Cyrl: '@cyrillic' };

export function isHeader({ msgid, context }: PoEntry): boolean {
  return msgid === '' && context === undefined;
}

export function headerField(header: PoEntry | undefined, name: string): string | undefined {
  return new RegExp(`^${name}:(.*)$`, 'im').exec(header?.texts[0] ?? '')?.[1]!.trim() || undefined;
}

/** The tag for a name such as `pt_BR`, `de_DE.UTF-8` or `sr@latin`. */
export function localeOf(name: string | undefined): string | undefined {
  const [, language, region, modifier] = /^([a-z]+)([^.@]*)(?:\.[^@]*)?(@.*)?$/i.exec(name ?? '') ?? [];
  if (language === undefined) return undefined;
  const script = Object.keys(MODIFIERS).find((each) => MODIFIERS[each] === modifier);
  return canonicalLanguage(language + (script ? `-${script}` : '') + region);
}

/** gettext writes `pt_BR` and `sr@latin`. */
export function gettextName(tag: string): string {
  const { script = '' } = new Intl.Locale(tag);
  const modifier = MODIFIERS[script];
  return (modifier ? tag.replace(`-${script}`, '') + modifier : tag).replaceAll('-', '_');
}

/** Sets fields of the header, or makes one. The lines of the other fields stay as they are. */
export function setHeaderFields(file: SourceFile, header: PoEntry | undefined, fields: Record<string, string>): Edit[] {
  const { lineEnd } = file;
  const before = header?.texts[0]!.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const lines = before.map((line) => (line.endsWith('\n') ? line : `${line}\n`));
  if (Object.keys(fields).length === 0) return [];
  for (const [name, value] of Object.entries(fields)) {
    const at = lines.findIndex((line) => line.toLowerCase().startsWith(`${name.toLowerCase()}:`));
    lines[at < 0 ? lines.length : at] = `${name}: ${value}\n`;
  }
  const whole = writeField('msgstr', lines.join(''), lineEnd);
  if (!header) return [{ start: 0, end: 0, text: ['msgid ""', whole, '', ''].join(lineEnd) }];

  const [start, end] = header.layout.texts[0]!;
  const written = file.text.slice(start, end).split(/(?<=\\n")/);
  const hasLineForEach = written.length === before.length && written.at(-1)!.endsWith('\\n"');
  const write = (line: string, index: number): string => {
    if (line === before[index]) return written[index]!;
    const lead = /^(?:msgstr\s*(?:""\s*)?)?\s*/.exec(written[index] ?? lineEnd)![0];
    return lead + quote(line);
  };
  return [{ start, end, text: hasLineForEach ? lines.map(write).join('') : whole }];
}

/** A template's header is fuzzy until `msginit` makes a translation of it. Babel compiles no file that still says so. */
export function clearFuzzyHeader({ text }: SourceFile, header: PoEntry | undefined): Edit[] {
  if (!header?.fuzzy) return [];
  const flag = /^#,[ \t]*fuzzy[ \t]*(?:\r\n?|\n)/m.exec(text.slice(0, header.layout.texts[0]![0]));
  return flag ? [{ start: flag.index, end: flag.index + flag[0].length, text: '' }] : [];
}
