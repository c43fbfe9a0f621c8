import { decodeXML } from 'entities/decode';
import { escapeIcuText, parseIcu } from '../../messages/icu.js';
import { MessageError } from '../../messages/message.js';
import { splitText } from '../../messages/nodes.js';
import { attributeOf } from '../kit/tags.js';
import { CDATA, CDATA_CLOSE, CDATA_OPEN } from '../kit/walker.js';
import { localName } from '../xml/roots.js';
import { ANGULAR_TAG, type Token } from './inline.js';
import type { Content, Xliff } from './parse-xliff.js';
import { textOf } from './read-content.js';
import { ANGULAR, asXml, countsOf } from './read-plural-message.js';

const EMPTY_OTHER = ' other {}}';
const CODE = /\{(\w+)\}|<\/?(\w+)>/g;

/**
 * Turns an entry's XML into a catalog's text, and back. A code becomes a placeholder, and a pair of codes a tag:
 * `<x id="NAME"/>` is `{NAME}`, and `<g id="1">` is `<g1>`.
 */
export class MessageCodec {
  readonly source: string;
  /** For each name, the XML of each of its uses in the source: one piece for a value, and two for a pair. */
  readonly uses = new Map<string, string[][]>();
  /** Angular shows a plural's number with a code, which here takes the plural's name. */
  private readonly counts = new Map<string, string>();
  private readonly isChoice: boolean;
  private readonly isCdata: boolean;

  /** With `quotes`, the catalog's syntax is ICU and the file's text is not, so its braces and apostrophes are quoted. */
  constructor(
    private readonly text: string,
    private readonly version: Xliff['version'],
    content: Content,
    private readonly quotes: boolean,
  ) {
    this.isChoice = ANGULAR.test(textOf(text, content.tokens));
    this.isCdata = content.tokens.length === 1 && content.tokens[0]!.kind === 'cdata';
    this.source = this.read(content, this.uses);
    if (!this.isChoice) return;
    try {
      for (const [plural, code] of countsOf(parseIcu(this.source), this)) {
        this.counts.set(code, plural);
        this.uses.set(plural, this.uses.get(code)!);
      }
    } catch (error) {
      if (!(error instanceof MessageError)) throw error;
    }
    this.source = this.read(content);
  }

  read({ tokens, preservesSpace }: Content, uses = new Map<string, string[][]>()): string {
    const open: { name: string; xml: string[]; token: Token }[] = [];
    let kept = 0;
    const pieces = tokens.map((token, index) => {
      const { kind, start, end, tag } = token;
      const xml = this.text.slice(start, end);
      if (kind === 'cdata') return xml.slice(CDATA_OPEN.length, -CDATA_CLOSE.length);
      if (kind === 'text')
        return this.quoted(
          decodeXML(preservesSpace ? xml.replace(/\r\n?/g, '\n') : unwrapped(xml)),
          index === tokens.length - 1,
        );
      if (!tag && kind === 'control') return '';
      if (kind === 'close' || (kind === 'break' && open.at(-1)?.token.tag === tag)) {
        const pair = open.pop()!;
        pair.xml.push(xml);
        return `</${pair.name}>`;
      }
      const name = tag ? nameOf(token) : `kept${++kept}`;
      // What a target protects and its source does not is plain text.
      if (!tag && uses !== this.uses && !this.uses.has(name)) return decodeXML(xml);
      const use = [xml];
      if (!uses.has(name)) uses.set(name, []);
      uses.get(name)!.push(use);
      if (kind !== 'open' && (kind !== 'break' || xml.endsWith('/>'))) return `{${this.counts.get(name) ?? name}}`;
      open.push({ name, xml: use, token });
      return `<${name}>`;
    });
    return this.isChoice ? withOtherBranches(pieces.join('')) : pieces.join('');
  }

  write(message: string): string {
    if (this.isCdata) return CDATA_OPEN + CDATA.escape(message) + CDATA_CLOSE;
    if (this.quotes) return asXml(parseIcu(message), this, this.version).replaceAll(EMPTY_OTHER, '}');
    const nodes = splitText(message, CODE, ({ 0: raw, 1: value, 2: pair }) => {
      const isCode = this.uses.has(value ?? pair!);
      return isCode ? ({ kind: raw.startsWith('</') ? 'close' : 'value', raw, key: raw } as const) : raw;
    });
    return asXml(nodes, this, this.version);
  }

  private quoted(text: string, endsMessage: boolean): string {
    if (!this.quotes) return text;
    if (!this.isChoice) return escapeIcuText(text, false, true, endsMessage);
    return text.replace(/'(?![\p{L} ])|#+|<(?=[A-Za-z/])/gu, (sign) =>
      sign === "'" ? "''" : sign === '<' ? "'<'" : `'${sign}'`,
    );
  }
}

/** Angular shows nothing for a value that has no branch, and ICU wants that said. */
function withOtherBranches(text: string): string {
  const open: { isChoice: boolean; hasOther: boolean }[] = [];
  return text.replace(
    /(\bother\s{0,99})?\{(\s{0,99}VAR_\w{1,99}\s{0,99},)?|\}/g,
    (sign, other?: string, choice?: string) => {
      if (sign === '}') {
        const closed = open.pop();
        return closed?.isChoice && !closed.hasOther ? EMPTY_OTHER : sign;
      }
      if (other && open.length > 0) open.at(-1)!.hasOther = true;
      open.push({ isChoice: choice !== undefined, hasOther: false });
      return sign;
    },
  );
}

/** Unless white space is preserved, a line break only wraps the file. */
function unwrapped(xml: string): string {
  return xml.replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? ' ' : space));
}

/** The same in a source and in its target, whatever else their attributes say. */
function nameOf({ kind, tag }: Token): string {
  const given = ['equiv', 'equivStart', 'mid', 'id', 'startRef'].map((name) => attributeOf(tag!, name));
  const id = given.find((value) => value && /^[\w.:-]+$/.test(value)) ?? '';
  const name = (kind === 'open' ? id.replace(ANGULAR_TAG, (whole) => whole.replace('START_', '')) : id).replace(
    /\W/g,
    '_',
  );
  const isOwnName = /^[A-Z]/.test(name) && /^(?:x|ph|pc)$/.test(localName(tag!));
  return (isOwnName ? name : localName(tag!).replace(/\W/g, '_') + name).slice(0, 60);
}
