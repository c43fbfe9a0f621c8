import { checkTreeDepth } from '../kit/limits.js';
import { ASIDE, BRANCH, WORD } from '../kit/standing.js';
import { wordSet } from '../kit/tags.js';
import type { Inline, TextInline, Write } from '../ooxml/runs.js';

/** Its text can also be written as it was, in case it turns out to be in a field that is left. */
export type WordInline = Exclude<Inline, TextInline> | (TextInline & { write: Write });

/** Their results are numbers, even when written `iv`, or names that a program fills in. */
const NOT_PROSE = wordSet('PAGE NUMPAGES SECTIONPAGES PAGEREF NOTEREF SEQ MERGEFIELD FILENAME');
/** These show nothing. */
const UNSEEN = wordSet('XE TC TA RD SET');

function kindOf(instruction: string): string {
  return /[A-Z]+/i.exec(instruction)?.[0].toUpperCase() ?? '';
}

export function hasProseResult(instruction: string): boolean {
  return !NOT_PROSE.has(kindOf(instruction));
}

/** A field whose begin has been read, with the places of its pieces in the paragraph. */
interface OpenField {
  begin: number;
  separate?: number;
  instruction: string;
}

/**
 * Reads the fields among the runs of one element. Each piece divides the sentence until the field's end is met. The
 * pieces then become a pair of tags around the result, or one object. A field that ends elsewhere stays in pieces.
 */
export class Fields {
  private readonly open: OpenField[] = [];

  constructor(private readonly inlines: WordInline[]) {}

  instruction(text: string, write: Write): void {
    const field = this.open.at(-1);
    if (field) field.instruction += text;
    this.inlines.push({ kind: 'opaque', standing: BRANCH, write });
  }

  character(type: string | undefined, write: Write): void {
    const { inlines, open } = this;
    const index = inlines.push({ kind: 'opaque', standing: BRANCH, write }) - 1;
    if (type === 'begin') return checkTreeDepth(open.push({ begin: index, instruction: '' }));
    const field = type === 'end' ? open.pop() : open.at(-1);
    if (!field) return;
    if (type !== 'end') return void (field.separate = index);

    const { begin, separate, instruction } = field;
    if (separate === undefined || !hasProseResult(instruction)) {
      const standing = UNSEEN.has(kindOf(instruction)) ? ASIDE : WORD;
      inlines.push({ kind: 'opaque', standing, write: asOne(inlines.splice(begin)) });
      return;
    }
    inlines[index] = { kind: 'close', write };
    const opening = asOne(inlines.slice(begin, separate + 1));
    inlines.splice(begin, separate + 1 - begin, { kind: 'open', pair: 'reference', write: opening });
  }
}

function asOne(inlines: readonly WordInline[]): Write {
  return (output) => inlines.map(({ write }) => write(output)).join('');
}
