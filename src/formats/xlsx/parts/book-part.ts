import { type About, PartReading, type Stretch } from '../../ooxml/part-reading.js';
import { escapeAttribute, type XmlElement } from '../../ooxml/xml-tree.js';
import type { Edition } from '../edition.js';
import { attempt, type Mention, tokenize } from '../formulas/tokenize.js';
import { type Scope, type Trace, traceFormula } from '../formulas/trace.js';
import { textValue, type Value } from '../formulas/values.js';
import { decodeString, encodeString, writeString } from '../strings.js';
import type { Workbook } from '../workbook.js';

/** A string in an element or an attribute. */
export interface Slot extends Stretch {
  text: string;
  spell: (text: string) => string;
}

export function contentOf(element: XmlElement): Slot {
  return { start: element.contentStart, end: element.contentEnd, text: decodeString(element.text), spell: writeString };
}

const quoted = (text: string): string => `"${escapeAttribute(encodeString(text, 'attribute'))}"`;

export function attributeOf(element: XmlElement, name: string): Slot | undefined {
  const stretch = element.locate(name);
  return stretch && { ...stretch, text: decodeString(element.attribute(name)!), spell: quoted };
}

export function below({ children }: XmlElement, localName: string): XmlElement[] {
  return children.flatMap((child) => (child.localName === localName ? [child] : below(child, localName)));
}

/** One part of a workbook, with the ways in which its strings depend on the cells. */
export class BookPart {
  readonly reading: PartReading;
  /** The stretches in which a sheet's name changes with the sheet. */
  readonly followed: Stretch[] = [];

  constructor(
    readonly name: string,
    source: string,
    readonly book: Workbook,
  ) {
    this.reading = new PartReading(source, book.options);
  }

  change({ start, end, text, spell }: Slot, write: (edition: Edition, text: string) => string): void {
    if (start === end) return;
    const { book } = this;
    this.reading.rewrite({ start, end }, () => {
      const written = write(book.edition, text);
      return written === text ? undefined : spell(written);
    });
  }

  /** A string that stays equal to the cells that it equals. */
  follow(slot: Slot | undefined): Value {
    if (!slot?.text) return { sources: [] };
    this.change(slot, ({ wording }, text) => wording.follow(text));
    return textValue(slot.text);
  }

  /** A formula that the workbook computes. */
  formula(slot: Slot, by: string, scope: Scope): Trace | undefined {
    const trace = this.book.compute(by, slot.text, () => traceFormula(slot.text, scope));
    if (trace) this.followMentions(slot, trace.mentions);
    return trace;
  }

  /** A reference to cells that are only shown or led to, as a chart's or a link's are. */
  pointer(slot: Slot | undefined): void {
    if (!slot) return;
    // If it cannot be read, a sheet that it names is found among the other mentions, and keeps its name.
    const tokens = attempt(() => tokenize(slot.text))?.filter(({ isExternal }) => !isExternal) ?? [];
    this.followMentions(
      slot,
      tokens.flatMap(({ sheets, columns = [] }) => [sheets ?? [], columns].flat()),
    );
  }

  followMentions(slot: Slot, mentions: readonly Mention[]): void {
    if (mentions.length === 0) return;
    const { sheets, references } = this.book;
    for (const { kind, text } of mentions) {
      if (kind !== 'sheets' || !text.includes(':')) continue;
      for (const sheet of text.split(':').flatMap((name) => references.sheet(name) ?? []))
        sheets[sheet]!.endsRun = true;
    }
    if (slot.text.includes('!')) this.followed.push({ start: slot.start, end: slot.end });
    this.change(slot, (edition, formula) => edition.formula(formula, mentions));
  }

  /** Prose that nothing depends on. Excel repairs a file in which it has more than `most` characters. */
  prose(slot: Slot | undefined, most: number, about: Required<Pick<About, 'section' | 'role'>>): void {
    if (!slot) return;
    const write = (text: string): string => slot.spell(this.fits(text, most, about) ? text : slot.text);
    this.reading.addString(slot, slot.text, write, about);
  }

  /** Warns if it does not. */
  fits(text: string, most: number, { role, section }: About): boolean {
    if (text.length <= most) return true;
    const message = `The ${role} of ${section} was left as it is, because its translation is longer than the ${most} characters that Excel allows.`;
    this.book.edition.warn({ code: 'translation_unused', message, section });
    return false;
  }
}
