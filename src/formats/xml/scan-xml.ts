import { SaxesParser } from 'saxes';
import { GatewayError } from '../../core/errors.js';
import { checkDepth } from '../kit/limits.js';
import { Places } from '../kit/places.js';
import { firstMatch } from '../kit/syntax.js';
import type { AttributeValue, StartTag } from '../kit/tags.js';
import { attributeSyntaxAfter } from './syntaxes.js';

export interface XmlListener {
  enter(tag: StartTag): void;
  /** The end tag is empty for `<e/>`. */
  leave(start: number, end: number): void;
  text(start: number, end: number): void;
  cdata(start: number, end: number): void;
  /** A comment, a processing instruction or the doctype. */
  markup(start: number, end: number): void;
}

const PREDEFINED: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
/** Answers to every name, so that no entity is undefined and none is expanded or fetched. */
const ANY_ENTITY = new Proxy<Record<string, string>>(
  {},
  {
    get: (_, name: string) =>
      Object.hasOwn(PREDEFINED, name) ? PREDEFINED[name] : /^[\p{L}_:][\p{L}\p{N}_:.-]*$/u.test(name) ? '' : undefined,
  },
);
const ATTRIBUTE = /\s+([^\s=]+)\s*=\s*(["'])/y;

/** It refuses a document that is not well formed, and names the place. */
export class XmlParser extends SaxesParser<{ position: false; xmlns: false }> {
  constructor(private readonly source: string) {
    super({ position: false, xmlns: false });
    this.ENTITIES = ANY_ENTITY;
  }

  // Not an `error` handler: each handler adds a property, and one more makes V8 run the parser several times slower.
  override fail(message: string): never {
    throw malformed(this.source, Math.min(this.position, this.source.length) - 1, message);
  }
}

/** Takes the ends of markup from saxes, which checks that the document is well formed; text is the gaps between. */
export function scanXml(source: string, listener: XmlListener): void {
  const parser = new XmlParser(source);
  let position = /^<\?xml\s/.test(source) ? source.indexOf('?>') + 2 : 0;
  let depth = 0;
  /** Reports the text before the markup that ends at `end`, and gives the markup's start. */
  const reach = (end: number): number => {
    const start = source.indexOf('<', position);
    if (start > position && depth > 0) listener.text(position, start);
    position = end;
    return start;
  };
  const markup = (): void => listener.markup(reach(parser.position), position);

  parser.on('doctype', markup);
  parser.on('processinginstruction', markup);
  // saxes reports a comment before it has read the final `>`.
  parser.on('comment', () => listener.markup(reach(parser.position + 1), position));
  parser.on('cdata', () => listener.cdata(reach(parser.position), position));
  parser.on('opentag', ({ name, attributes }) => {
    const start = reach(parser.position);
    let values: Map<string, AttributeValue> | undefined;
    checkDepth(++depth);
    listener.enter({
      name,
      start,
      end: position,
      attributes: Object.keys(attributes).map((key) => ({ name: key, value: attributes[key]! })),
      locate: (attribute) => (values ??= locateValues(source, start + 1 + name.length)).get(attribute),
    });
  });
  parser.on('closetag', ({ isSelfClosing }) => {
    listener.leave(isSelfClosing ? position : reach(parser.position), position);
    depth--;
  });
  parser.write(source).close();
}

function locateValues(source: string, from: number): Map<string, AttributeValue> {
  const values = new Map<string, AttributeValue>();
  const tag = source.slice(from, source.indexOf('<', from) >>> 0);
  for (let match = firstMatch(ATTRIBUTE, tag); match && !match[1]!.includes('>');) {
    const start = ATTRIBUTE.lastIndex;
    const end = tag.indexOf(match[2]!, start);
    values.set(match[1]!, { start: from + start, end: from + end, syntax: attributeSyntaxAfter(match[2]!) });
    match = firstMatch(ATTRIBUTE, tag, end + 1);
  }
  return values;
}

/** saxes reads on from a bare `&` to the next `;`, and only then, if ever, complains. */
function findBareAmpersand(source: string, before: number): number | undefined {
  const from = source.lastIndexOf(';', before - 1) + 1;
  const pattern = /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<\?[^]*?(?:\?>|$)|&(?![^\s&<;"'=]{1,200};)/g;
  for (const match of source.slice(from, before + 1).matchAll(pattern)) if (match[0] === '&') return from + match.index;
  return undefined;
}

function malformed(source: string, offset: number, complaint: string): GatewayError {
  const ampersand = /entity|unclosed tag|unexpected end/.test(complaint)
    ? findBareAmpersand(source, offset)
    : undefined;
  const { line, column } = new Places(source).at(ampersand ?? Math.max(offset, 0));
  const reason =
    ampersand === undefined ? complaint.slice(0, 200).replace(/\.$/, '') : 'a bare "&" must be written "&amp;"';
  return new GatewayError(
    'malformed_document',
    `The XML is not well formed at line ${line}, column ${column}: ${reason}. Correct it, or send it as "html" or "text" if it is not XML.`,
    { line, column },
  );
}
