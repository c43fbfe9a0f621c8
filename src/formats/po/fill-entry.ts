import type { MarkedText } from '../../core/marks.js';
import type { DocumentOptions, SegmentContext } from '../document.js';
import {
  type Change,
  type Edit,
  segmentsOf,
  type SourceFile,
  type Translatable,
  writeEach,
} from '../kit/edits/edited-document.js';
import type { FormatSyntax } from '../kit/edits/format-strings.js';
import { readPluralForm } from '../kit/edits/read-plural.js';
import { readString } from '../kit/edits/read-string.js';
import { canNumber, formatOf, numberArguments, orderedIn, withoutNeedlessNumbers } from './directives.js';
import { isOriginComment, MACHINE_COMMENT } from './origin-comment.js';
import { type PoEntry, writeField } from './po-syntax.js';

/** As gettext's own tools wrap. */
const LINE_WIDTH = 79;

export interface Target {
  tag: string;
  /** The numbers that each `msgstr[N]` serves. */
  forms: readonly (readonly number[])[];
}

/** Fills the texts of an entry for which `kept` has none. Only a plural or an ICU message needs `target`. */
export class EntryFilling implements Change {
  readonly segments: readonly MarkedText[];
  private readonly parts: Translatable<string>[];
  private readonly format: FormatSyntax | undefined;
  private readonly isNumbered: boolean;
  private readonly count: number;

  constructor(
    private readonly file: SourceFile,
    private readonly entry: PoEntry,
    private readonly kept: readonly string[],
    options: DocumentOptions,
    target?: Target,
  ) {
    const { plural, layout } = entry;
    const sources = sourcesOf(entry);
    this.format = formatOf(layout.flags, sources.at(-1)!);
    this.isNumbered = canNumber(layout.flags, sources);
    this.count = plural === undefined ? 1 : target!.forms.length;
    const [one, other] = this.isNumbered ? sources.map(numberArguments) : sources;
    const read = (text: string): Translatable<string> => readString(text, options, this.format, target?.tag);
    this.parts = this.missing().map((index) =>
      plural === undefined
        ? read(one!)
        : readPluralForm(target!.forms[index]!, {
            forms: { one, other },
            from: options.from ?? 'en',
            to: target!.tag,
            read,
          }),
    );
    this.segments = segmentsOf(this.parts);
  }

  get offset(): number {
    return this.entry.layout.msgid;
  }

  get context(): SegmentContext {
    const { context, layout } = this.entry;
    const comments = layout.notes.filter((each) => each && !isOriginComment(each));
    // `msgctxt` is there to tell equal texts apart, and only a note does that.
    const note = [...(context ? [context] : []), ...comments].join(' ');
    return { ...(context && { key: context }), ...(note && { note }) };
  }

  write(translations: readonly MarkedText[], target: string): Edit[] {
    const { file, entry, format, isNumbered } = this;
    const written = writeEach(this.parts, translations, target);
    const missing = this.missing();
    const texts = new Map(written.map((text, at) => [missing[at]!, isNumbered ? withoutNeedlessNumbers(text) : text]));
    // An argument inside a tag moves with the tag. Where it cannot have a number, the program would get it wrong.
    const isUnsafe = format && !isNumbered && !keepOrder(written, sourcesOf(entry), format);
    return [...markEntry(file, entry, isUnsafe), ...writeTexts(file, entry, texts, this.count)];
  }

  private missing(): number[] {
    const missing: number[] = [];
    for (let index = 0; index < this.count; index++) if (!this.kept[index]) missing.push(index);
    return missing;
  }
}

function sourcesOf({ msgid, plural }: PoEntry): string[] {
  return plural === undefined ? [msgid] : [msgid, plural];
}

function keepOrder(texts: readonly string[], sources: readonly string[], format: FormatSyntax): boolean {
  const orders = sources.map((source) => orderedIn(source, format).join());
  return texts.every((text) => orders.includes(orderedIn(text, format).join()));
}

function markEntry({ text, lineEnd }: SourceFile, entry: PoEntry, isUnsafe = false): Edit[] {
  const { start, msgid } = entry.layout;
  const comments = text.slice(start, msgid);
  const mark = comments.includes(MACHINE_COMMENT) ? '' : MACHINE_COMMENT + lineEnd;
  // The flag spoke of a draft that has gone, and would keep the new text from the program.
  if (entry.fuzzy && !isUnsafe) return [{ start, end: msgid, text: mark + withoutFuzzy(comments) }];
  return [{ start, end: start, text: mark }, ...(isUnsafe ? makeFuzzy(entry) : [])];
}

/** An entry's comments without the flag, and without `#|`, which holds the source that the fuzzy text was made for. */
export function withoutFuzzy(comments: string): string {
  return comments
    .replace(/^#(?:,[ \t]*fuzzy[ \t]*|\|.*)(?:\r\n?|\n)/gm, '')
    .replace(/^(#,.*?)(?:,[ \t]*fuzzy\b|[ \t]*fuzzy,)/m, '$1');
}

/** For an entry that has flags already. */
export function makeFuzzy({ fuzzy, layout: { flagsEnd } }: PoEntry): Edit[] {
  return fuzzy || flagsEnd === undefined ? [] : [{ start: flagsEnd, end: flagsEnd, text: ', fuzzy' }];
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
