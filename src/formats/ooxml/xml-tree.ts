import { decodeXML } from 'entities/decode';
import { checkParagraphLength, checkTreeDepth, checkTreeSize } from '../kit/limits.js';
import { escaping } from '../kit/syntax.js';
import { USUAL_PREFIXES } from './namespaces.js';
import { scanTags } from './scan-tags.js';

const NO_CHILDREN: readonly XmlElement[] = [];
const PREFIX = /[^\s/>:]+:/y;
const ATTRIBUTE = /\s([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g;
const NOT_PLAIN = /<!\[CDATA\[([^]*?)\]\]>|<!--[^]*?-->|<[^>]*>|&[^;]+;/g;

export const escapeXml = escaping(/[&<>\r]/g);
export const escapeAttribute = escaping(/[&<>"\r\n\t]/g);

/** An element and where it is in its source. Attributes and text are read from there when they are asked for. */
export class XmlElement {
  children = NO_CHILDREN;
  /** For `<e/>` it equals `contentStart` and `end`. */
  contentEnd: number;
  end: number;

  constructor(
    readonly source: string,
    /** With the usual prefix of a namespace in `namespaces.ts`, whatever the file's own is: `w:p`, `x:si`. */
    readonly name: string,
    readonly start: number,
    readonly contentStart: number,
  ) {
    this.contentEnd = this.end = contentStart;
  }

  get localName(): string {
    return this.name.slice(this.name.indexOf(':') + 1);
  }

  /** As the file spells it, with the colon, for writing new elements. Empty in a default namespace. */
  get prefix(): string {
    PREFIX.lastIndex = this.start + 1;
    return PREFIX.test(this.source) ? this.source.slice(this.start + 1, PREFIX.lastIndex) : '';
  }

  get startTag(): string {
    return this.source.slice(this.start, this.contentStart);
  }

  get markup(): string {
    return this.source.slice(this.start, this.end);
  }

  get text(): string {
    const content = this.source.slice(this.contentStart, this.contentEnd);
    checkParagraphLength(content.length);
    if (!/[&<\r]/.test(content)) return content;
    return content
      .replace(/\r\n?/g, '\n')
      .replace(NOT_PLAIN, (found, data?: string) => data ?? (found.startsWith('&') ? decodeXML(found) : ''));
  }

  /** A name with a prefix, such as `r:id`, matches under any prefix. */
  attribute(name: string): string | undefined {
    const match = findAttribute(this.startTag, name);
    return match && decodeXML(match[2] ?? match[3]!);
  }

  /** Where an attribute's value is, with its quotes. */
  locate(name: string): { start: number; end: number } | undefined {
    const match = findAttribute(this.startTag, name);
    if (!match) return undefined;
    const end = this.start + match.index + match[0].length;
    return { start: end - (match[2] ?? match[3]!).length - 2, end };
  }

  child(name: string): XmlElement | undefined {
    for (const child of this.children) if (child.name === name) return child;
    return undefined;
  }

  descendants(name: string, found: XmlElement[] = []): XmlElement[] {
    for (const child of this.children) {
      if (child.name === name) found.push(child);
      child.descendants(name, found);
    }
    return found;
  }
}

function findAttribute(startTag: string, name: string): RegExpExecArray | undefined {
  const suffix = name.includes(':') ? name.slice(name.indexOf(':')) : undefined;
  ATTRIBUTE.lastIndex = 0;
  for (let match = ATTRIBUTE.exec(startTag); match; match = ATTRIBUTE.exec(startTag)) {
    if (suffix ? match[1]!.endsWith(suffix) && !match[1]!.startsWith('xmlns:') : match[1] === name) return match;
  }
  return undefined;
}

/** A start tag with one attribute set or added. */
export function withAttribute(startTag: string, name: string, value: string): string {
  const match = findAttribute(startTag, name);
  const start = match?.index ?? startTag.length - (startTag.endsWith('/>') ? 2 : 1);
  const rest = startTag.slice(start + (match?.[0].length ?? 0));
  return `${startTag.slice(0, start)} ${match?.[1] ?? name}="${escapeAttribute(value)}"${rest}`;
}

export interface TreeOptions {
  /** Is given each element as it ends. One that it takes is left out of the tree, so a long part need not be held. */
  take?: (element: XmlElement) => boolean;
  /** Counts the elements that are held, over all the parts of a file. */
  held?: { elements: number };
}

/** The namespaces that an element declares, by prefix, and the usual names of those within it, so that each is held once. */
interface Scope {
  namespaces: ReadonlyMap<string, string>;
  names: Map<string, string>;
  outer?: Scope;
}

export function parseXml(source: string, { take, held = { elements: 0 } }: TreeOptions = {}): XmlElement {
  const top: Scope = { namespaces: new Map(), names: new Map() };
  const open: { element: XmlElement; scope: Scope; firstChild: number; heldBefore: number }[] = [];
  const finished: XmlElement[] = [];
  scanTags(source, {
    enter(name, start, end, namespaces) {
      const outer = open.at(-1)?.scope ?? top;
      const scope = namespaces ? { namespaces, names: new Map<string, string>(), outer } : outer;
      const element = new XmlElement(source, usualName(name, scope), start, end);
      checkTreeDepth(open.push({ element, scope, firstChild: finished.length, heldBefore: held.elements }));
      checkTreeSize(++held.elements);
    },
    leave(start, end) {
      const { element, firstChild, heldBefore } = open.pop()!;
      element.contentEnd = start;
      element.end = end;
      if (finished.length > firstChild) element.children = finished.splice(firstChild);
      if (open.length > 0 && take?.(element)) held.elements = heldBefore;
      else finished.push(element);
    },
  });
  return finished[0]!;
}

function usualName(written: string, scope: Scope): string {
  let name = scope.names.get(written);
  if (name === undefined) {
    const colon = written.indexOf(':');
    const prefix = written.slice(0, Math.max(colon, 0));
    let declaring: Scope | undefined = scope;
    while (declaring && !declaring.namespaces.has(prefix)) declaring = declaring.outer;
    const usual = declaring && USUAL_PREFIXES.get(declaring.namespaces.get(prefix)!);
    // V8 holds each property name once, and then compares it with a literal by its address, several times faster.
    name = Object.keys({ [usual ? `${usual}:${written.slice(colon + 1)}` : written]: true })[0]!;
    scope.names.set(written, name);
  }
  return name;
}
