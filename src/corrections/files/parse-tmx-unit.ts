import { decodeXML } from 'entities/decode';
import { attributeOf, type StartTag } from '../../formats/kit/tags.js';
import { CDATA_CLOSE, CDATA_OPEN } from '../../formats/kit/walker.js';
import { InlineCollector, pairCodes, type Token } from '../../formats/xliff/inline.js';
import { scanXml, type XmlListener } from '../../formats/xml/scan-xml.js';

/** A `tuv`: the unit's text in one language. Offsets are within the unit. */
export interface Variant {
  tag: StartTag;
  end: number;
  /** TMX 1.1 calls the attribute `lang`. */
  language: string | undefined;
  /** Where the content of its `seg` starts and ends. */
  content: [number, number];
  tokens: Token[];
}

export interface TmxUnit {
  tag: StartTag;
  /** Its own `prop` and `note` elements, as they are written. */
  annotations: string[];
  notes: string[];
  variants: Variant[];
}

/** Throws `malformed_document`. */
export function parseTmxUnit(xml: string): TmxUnit {
  const parser = new UnitParser(xml);
  scanXml(xml, parser);
  return parser.unit;
}

class UnitParser implements XmlListener {
  unit!: TmxUnit;
  private readonly open: StartTag[] = [];
  private variant: Variant | undefined;
  private collector: InlineCollector | undefined;
  private note = '';

  constructor(private readonly xml: string) {}

  enter(tag: StartTag): void {
    if (this.collector) return this.collector.enter(tag);
    const depth = this.open.push(tag);
    this.note = '';
    if (depth === 1) this.unit = { tag, annotations: [], notes: [], variants: [] };
    if (depth === 2 && tag.name === 'tuv') {
      const language = attributeOf(tag, 'xml:lang') ?? attributeOf(tag, 'lang');
      this.variant = { tag, end: tag.end, language, content: [tag.end, tag.end], tokens: [] };
    }
    if (depth === 3 && tag.name === 'seg' && this.variant) this.collector = new InlineCollector(true, []);
  }

  leave(start: number, end: number): void {
    const { collector, variant, unit } = this;
    if (collector?.depth) return collector.leave(start, end);
    const tag = this.open.pop()!;
    if (collector) {
      // The text of a `sub`, such as a link's title, is a segment of its own in any job.
      for (const token of collector.tokens) delete token.subs;
      pairCodes(collector.tokens);
      Object.assign(variant!, { tokens: collector.tokens, content: [tag.end, start] });
      this.collector = undefined;
    } else if (tag === variant?.tag) {
      unit.variants.push({ ...variant, end });
      this.variant = undefined;
    } else if (this.open.length === 1 && (tag.name === 'note' || tag.name === 'prop')) {
      unit.annotations.push(this.xml.slice(tag.start, end));
      if (tag.name === 'note' && this.note.trim()) unit.notes.push(this.note.trim());
    }
  }

  text(start: number, end: number): void {
    if (this.collector) this.collector.characters('text', start, end);
    else if (this.open.at(-1)!.name === 'note') this.note += decodeXML(this.xml.slice(start, end));
  }

  cdata(start: number, end: number): void {
    if (this.collector) this.collector.characters('cdata', start, end);
    else this.note += this.xml.slice(start + CDATA_OPEN.length, end - CDATA_CLOSE.length);
  }

  markup(): void {}
}
