import type { StartTag } from '../kit/tags.js';
import { scanXml } from '../xml/scan-xml.js';
import { CDATA_CLOSE, CDATA_OPEN } from '../kit/walker.js';

const oasis = (name: string): string => `urn:oasis:names:tc:opendocument:xmlns:${name}:1.0`;

/** The namespaces by the prefixes that the standard uses for them. */
const NAMESPACES = new Map([
  ...['office', 'style', 'text', 'table', 'chart', 'form', 'meta', 'manifest'].map((name) => [name, oasis(name)]),
  ['draw', oasis('drawing')],
  ['fo', oasis('xsl-fo-compatible')],
  ['svg', oasis('svg-compatible')],
  ['dc', 'http://purl.org/dc/elements/1.1/'],
  ['its', 'http://www.w3.org/2005/11/its'],
] as [string, string][]);
const USUAL_PREFIXES = new Map([...NAMESPACES].map(([prefix, namespace]) => [namespace, prefix]));

export interface OdfListener {
  enter(tag: StartTag): void;
  leave(start: number, end: number): void;
  text?(start: number, end: number): void;
  /** The whole section. Without this, its content is reported as text. */
  cdata?(start: number, end: number): void;
  markup?(start: number, end: number): void;
}

/** A file may bind a namespace to any prefix. The readers know only the usual ones. */
export class Prefixes {
  private readonly usual = new Map<string, string>();
  private readonly own = new Map<string, string>();

  /** The tag with the usual prefixes in its names. */
  normalize(tag: StartTag): StartTag {
    for (const { name, value } of tag.attributes) {
      const usual = name.startsWith('xmlns:') && USUAL_PREFIXES.get(value);
      if (!usual) continue;
      const own = name.slice('xmlns:'.length);
      this.own.set(usual, own);
      if (own !== usual) this.usual.set(own, usual);
    }
    if (this.usual.size === 0) return tag;
    return {
      ...tag,
      name: rename(tag.name, this.usual),
      attributes: tag.attributes.map(({ name, value }) => ({ name: rename(name, this.usual), value })),
      locate: (name) => tag.locate(this.spell(name)),
    };
  }

  /** A name as this file writes it. */
  spell(name: string): string {
    return rename(name, this.own);
  }

  /** The attribute that a tag needs before it may use a prefix, if the file never declares it. */
  declaration(prefix: string): string {
    return this.own.has(prefix) ? '' : ` xmlns:${prefix}="${NAMESPACES.get(prefix)}"`;
  }
}

function rename(name: string, prefixes: ReadonlyMap<string, string>): string {
  const colon = name.indexOf(':');
  const prefix = colon > 0 && prefixes.get(name.slice(0, colon));
  return prefix ? prefix + name.slice(colon) : name;
}

export function scanOdf(source: string, listener: OdfListener, prefixes = new Prefixes()): void {
  scanXml(source, {
    enter: (tag) => listener.enter(prefixes.normalize(tag)),
    leave: (start, end) => listener.leave(start, end),
    text: (start, end) => listener.text?.(start, end),
    cdata(start, end) {
      if (listener.cdata) listener.cdata(start, end);
      else listener.text?.(start + CDATA_OPEN.length, end - CDATA_CLOSE.length);
    },
    markup: (start, end) => listener.markup?.(start, end),
  });
}
