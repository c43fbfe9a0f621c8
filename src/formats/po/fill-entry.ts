import { type PoEntry, writeField } from '../../messages/files/po-syntax.js';
import type { DocumentOptions, SegmentContext } from '../document.js';
import { type Change, type Edit, type SourceFile, together } from '../kit/edits/edited-document.js';
import { readPluralForm } from '../kit/edits/read-plural.js';
import { readString } from '../kit/edits/read-string.js';
import { canNumber, formatOf, numberArguments, orderedIn, withoutNeedlessNumbers } from './directives.js';

/** A translator's comment, because `msgmerge` drops the other kinds and unknown flags, and `msgfmt` leaves out what is fuzzy. */
export const MACHINE_COMMENT = '# Machine translation';
/** As gettext's own tools wrap. */
const LINE_WIDTH = 79;

export interface Target {
  tag: string;
  /** The numbers that each `msgstr[N]` serves. */
  forms: readonly (readonly number[])[];
}

/** Fills the texts of an entry for which `kept` has none. Only a plural or an ICU message needs `target`. */
export function fillEntry(
  file: SourceFile,
  entry: PoEntry,
  kept: readonly string[],
  options: DocumentOptions,
  target?: Target,
): Change {
  const { msgid, plural, layout } = entry;
  const sources = plural === undefined ? [msgid] : [msgid, plural];
  const format = formatOf(layout.flags, sources.at(-1)!);
  const isNumbered = canNumber(layout.flags, sources);
  const [one, other] = isNumbered ? sources.map(numberArguments) : sources;
  const read = (text: string): ReturnType<typeof readString> => readString(text, options, format, target?.tag);
  const count = plural === undefined ? 1 : target!.forms.length;
  const missing = [...Array(count).keys()].filter((index) => !kept[index]);
  const parts = missing.map((index) =>
    plural === undefined
      ? read(one!)
      : readPluralForm(target!.forms[index]!, {
          forms: { one, other },
          from: options.from ?? 'en',
          to: target!.tag,
          read,
        }),
  );

  const { segments, write } = together(parts, (written) => {
    const texts = new Map(written.map((text, at) => [missing[at]!, isNumbered ? withoutNeedlessNumbers(text) : text]));
    // An argument inside a tag moves with the tag. Where it cannot have a number, the program would get it wrong.
    const orderOf = (text: string): string => orderedIn(text, format!).join();
    const isUnsafe =
      format && !isNumbered && written.some((text) => !sources.some((source) => orderOf(source) === orderOf(text)));
    return [...markEntry(file, entry, isUnsafe), ...writeTexts(file, entry, texts, count)];
  });
  return { offset: layout.msgid, context: contextOf(entry), segments, write };
}

function markEntry({ text, lineEnd }: SourceFile, { fuzzy, layout }: PoEntry, makeFuzzy = false): Edit[] {
  const insert = (at: number, line: string): Edit => ({ start: at, end: at, text: line + lineEnd });
  const isMarked = text.slice(layout.start, layout.msgid).includes(MACHINE_COMMENT);
  return [
    ...(isMarked ? [] : [insert(layout.start, MACHINE_COMMENT)]),
    ...(makeFuzzy && !fuzzy ? [{ start: layout.flagsEnd!, end: layout.flagsEnd!, text: ', fuzzy' }] : []),
  ];
}

/** Writes the given texts of an entry, by index, and leaves it with `count` in all. */
export function writeTexts(
  { lineEnd }: SourceFile,
  { plural, layout }: PoEntry,
  texts: ReadonlyMap<number, string>,
  count: number,
): Edit[] {
  const spans = layout.texts;
  const last = spans.at(-1)![1];
  const width = layout.flags.includes('no-wrap') ? Infinity : LINE_WIDTH;
  const edits = [...texts].map(([index, text]): Edit => {
    const field = writeField(plural === undefined ? 'msgstr' : `msgstr[${index}]`, text, lineEnd, width);
    const span = spans[index];
    return span ? { start: span[0], end: span[1], text: field } : { start: last, end: last, text: lineEnd + field };
  });
  if (spans.length > count) edits.push({ start: spans[count - 1]![1], end: last, text: '' });
  return edits;
}

function contextOf({ context, layout }: PoEntry): SegmentContext {
  const note = layout.notes.filter((each) => each && !MACHINE_COMMENT.endsWith(each)).join(' ');
  return { ...(context && { key: context }), ...(note && { note }) };
}
