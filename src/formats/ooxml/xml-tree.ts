import { decodeXML } from 'entities/decode';
import { checkAttributeCount, checkParagraphLength, checkTreeDepth, checkTreeSize } from '../kit/limits.js';
import { escaping } from '../kit/syntax.js';
import { XmlParser } from '../xml/scan-xml.js';
import { USUAL_PREFIXES } from './namespaces.js';

const NO_CHILDREN: readonly XmlElement[] = [];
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
    return /^<([^\s/>:]+:)?/.exec(this.startTag)![1] ?? '';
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

/** Prefixes as the file spells them, to the usual ones; and whole names likewise, so that each is held once. */
interface Scope {
  prefixes: ReadonlyMap<string, string | undefined>;
  names: Map<string, string>;
  outer?: Scope;
}

export function parseXml(source: string, { take, held = { elements: 0 } }: TreeOptions = {}): XmlElement {
  const top: Scope = { prefixes: new Map(), names: new Map() };
  const open: { element: XmlElement; scope: Scope; firstChild: number; heldBefore: number }[] = [];
  const finished: XmlElement[] = [];
  const parser = new XmlParser(source);
  // A tag has only one "<", and the parser has just passed its end.
  const tagStart = (): number => source.lastIndexOf('<', parser.position - 1);
  let attributeCount = 0;
  let prefixes: Map<string, string | undefined> | undefined;
  parser.on('attribute', ({ name, value }) => {
    checkAttributeCount(++attributeCount);
    if (name.startsWith('xmlns')) (prefixes ??= new Map()).set(name.slice('xmlns:'.length), USUAL_PREFIXES.get(value));
  });
  parser.on('opentag', ({ name }) => {
    const outer = open.at(-1)?.scope ?? top;
    const scope = prefixes ? { prefixes, names: new Map<string, string>(), outer } : outer;
    attributeCount = 0;
    prefixes = undefined;
    const element = new XmlElement(source, usualName(name, scope), tagStart(), parser.position);
    checkTreeDepth(open.push({ element, scope, firstChild: finished.length, heldBefore: held.elements }));
    checkTreeSize(++held.elements);
  });
  parser.on('closetag', ({ isSelfClosing }) => {
    const { element, firstChild, heldBefore } = open.pop()!;
    if (!isSelfClosing) element.contentEnd = tagStart();
    element.end = parser.position;
    if (finished.length > firstChild) element.children = finished.splice(firstChild);
    if (open.length > 0 && take?.(element)) held.elements = heldBefore;
    else finished.push(element);
  });
  parser.on('doctype', () => parser.fail('Office allows no DTD'));
  parser.write(source).close();
  return finished[0]!;
}

function usualName(written: string, scope: Scope): string {
  let name = scope.names.get(written);
  if (name === undefined) {
    const colon = written.indexOf(':');
    const prefix = written.slice(0, Math.max(colon, 0));
    let declaring: Scope | undefined = scope;
    while (declaring && !declaring.prefixes.has(prefix)) declaring = declaring.outer;
    const usual = declaring?.prefixes.get(prefix);
    // V8 holds each property name once, and then compares it with a literal by its address, several times faster.
    name = Object.keys({ [usual ? `${usual}:${written.slice(colon + 1)}` : written]: true })[0]!;
    scope.names.set(written, name);
  }
  return name;
}
