import { decodeXML } from 'entities/decode';
import { GatewayError } from '../../core/errors.js';
import type { SourceFile } from '../kit/edits/edited-document.js';
import { attributeOf, type StartTag } from '../kit/tags.js';
import { CDATA_CLOSE, CDATA_OPEN } from '../kit/walker.js';
import { localName } from '../xml/roots.js';
import { scanXml, type XmlListener } from '../xml/scan-xml.js';
import { InlineCollector, pairCodes, type Token } from './inline.js';

/** A `source`, `seg-source` or `target`. */
export interface Content {
  tag: StartTag;
  tokens: Token[];
  /** The start and end of its end tag, which is empty for `<target/>`. */
  close: [number, number];
  preservesSpace: boolean;
}

/** A `trans-unit` of XLIFF 1, or a `segment` of XLIFF 2. */
export interface Entry {
  tag: StartTag;
  /** The `seg-source` if there is one, since the target mirrors that. */
  source: Content;
  target?: Content;
  translate: boolean;
  /** The segments of a unit share these. */
  unit: Unit;
}

export interface Unit {
  id?: string;
  key: string | undefined;
  notes: string[];
  /** The `original` of its `file`. */
  original: string | undefined;
  /** Of the whole element. */
  start: number;
  end: number;
}

/** The entries under one label of languages: a `file` of XLIFF 1, or the root of XLIFF 2. */
export interface Scope {
  tag: StartTag;
  entries: Entry[];
}

export interface Xliff {
  version: 1 | 2;
  scopes: Scope[];
  /** Where the end tag is of the last element that holds units. */
  bodyEnd: number | undefined;
}

export const LANGUAGE_ATTRIBUTES = {
  1: { source: 'source-language', target: 'target-language' },
  2: { source: 'srcLang', target: 'trgLang' },
};

export function parseXliff(file: SourceFile): Xliff {
  const parser = new XliffParser(file);
  // A blank item is no document, and no error in any other format.
  if (/\S/.test(file.text)) scanXml(file.text, parser);
  return { version: parser.version, scopes: parser.scopes, bodyEnd: parser.bodyEnd };
}

interface Element {
  name: string;
  translate: boolean;
  preservesSpace: boolean;
}

class XliffParser implements XmlListener {
  version: Xliff['version'] = 1;
  readonly scopes: Scope[] = [];
  bodyEnd: number | undefined;
  private readonly open: Element[] = [];
  private original: string | undefined;
  private unit: Unit = { key: undefined, notes: [], original: undefined, start: 0, end: 0 };
  private markers: ConstructorParameters<typeof InlineCollector>[1] = [];
  private entry: (Omit<Entry, 'source'> & Partial<Entry> & { depth: number }) | undefined;
  private content: { tag: StartTag; collector: InlineCollector } | undefined;
  private note: string | undefined;

  constructor(private readonly file: SourceFile) {}

  enter(tag: StartTag): void {
    if (this.content) return this.content.collector.enter(tag);
    const name = localName(tag);
    const parent = this.open.at(-1);
    const [flag, space] = [attributeOf(tag, 'translate'), attributeOf(tag, 'xml:space')];
    const translate = flag ? flag !== 'no' : (parent?.translate ?? true);
    this.open.push({ name, translate, preservesSpace: space ? space === 'preserve' : !!parent?.preservesSpace });

    if (!parent) return this.enterRoot(name, tag);
    if (name === 'file') this.original = attributeOf(tag, 'original');
    if (name === 'file' && this.version === 1) this.scopes.push({ tag, entries: [] });
    if (name === 'trans-unit' || name === 'unit') {
      const key = attributeOf(tag, 'resname') ?? attributeOf(tag, 'name') ?? attributeOf(tag, 'id');
      [this.unit, this.markers] = [
        { id: attributeOf(tag, 'id'), key, notes: [], original: this.original, start: tag.start, end: tag.end },
        [],
      ];
    }
    if (name === 'trans-unit' || (name === 'segment' && parent.name === 'unit')) {
      this.entry = { tag, translate, unit: this.unit, depth: this.open.length };
    } else if (/^(?:trans-unit|segment|ignorable)$/.test(parent.name) && /^(?:source|seg-source|target)$/.test(name)) {
      this.content = { tag, collector: new InlineCollector(translate, name === 'target' ? [] : this.markers) };
    } else if (name === 'note' && attributeOf(tag, 'category') !== 'location') {
      if (parent.name === 'trans-unit' || this.open.at(-3)?.name === 'unit') this.note = '';
    }
  }

  leave(start: number, end: number): void {
    const { content, entry } = this;
    if (content?.collector.depth) return content.collector.leave(start, end);
    const depth = this.open.length;
    const { name, preservesSpace } = this.open.pop()!;
    if (name === 'trans-unit' || name === 'unit') this.unit.end = end;
    if (name === (this.version === 1 ? 'body' : 'file') && start < end) this.bodyEnd = start;
    if (content) {
      const { tokens } = content.collector;
      pairCodes(tokens);
      if (entry)
        entry[name === 'target' ? name : 'source'] = { tag: content.tag, tokens, close: [start, end], preservesSpace };
      this.content = undefined;
    } else if (name === 'note' && this.note !== undefined) {
      if (this.note.trim()) this.unit.notes.push(this.note.trim());
      this.note = undefined;
    } else if (depth === entry?.depth) {
      if (!entry.source) throw this.malformed(entry.tag, `the ${name} has no source`);
      if (this.scopes.length === 0) throw this.malformed(entry.tag, `the ${name} is in no file`);
      this.scopes.at(-1)!.entries.push(entry as Entry);
      this.entry = undefined;
    }
  }

  text(start: number, end: number): void {
    this.content?.collector.characters('text', start, end);
    if (this.note !== undefined) this.note += decodeXML(this.file.text.slice(start, end));
  }

  cdata(start: number, end: number): void {
    this.content?.collector.characters('cdata', start, end);
    if (this.note !== undefined) this.note += this.file.text.slice(start + CDATA_OPEN.length, end - CDATA_CLOSE.length);
  }

  markup(start: number, end: number): void {
    this.content?.collector.characters('control', start, end);
  }

  private enterRoot(name: string, tag: StartTag): void {
    if (name !== 'xliff') throw this.malformed(tag, 'the root must be "xliff"');
    const isSecond = attributeOf(tag, 'version')?.startsWith('2') ?? attributeOf(tag, 'srcLang') !== undefined;
    if (!isSecond) return;
    this.version = 2;
    this.scopes.push({ tag, entries: [] });
  }

  private malformed({ start }: StartTag, reason: string): GatewayError {
    const { line, column } = this.file.placeAt(start);
    const message = `This is not valid XLIFF at line ${line}, column ${column}: ${reason}.`;
    return new GatewayError('malformed_document', message, { line, column });
  }
}
