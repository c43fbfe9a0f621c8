import { checkAttributeCount } from '../kit/limits.js';
import { XmlParser } from '../xml/xml-parser.js';

export interface TagListener {
  /** `namespaces` are those that the tag declares, by prefix. */
  enter(name: string, start: number, end: number, namespaces: ReadonlyMap<string, string> | undefined): void;
  /** The end tag is empty for `<e/>`. */
  leave(start: number, end: number): void;
}

const [LESS_THAN, GREATER_THAN, SLASH, SPACE] = [0x3c, 0x3e, 0x2f, 0x20];
const XMLNS = 'xmlns';
/** Finding a repeated attribute takes time in the square of their number. */
const MOST_PLAIN_ATTRIBUTES = 64;

/** Characters that are valid anywhere, up to one of `stops`. The bound keeps the pattern's stack small. */
function charactersBefore(stops: string): string {
  const ordinary = String.raw`[^${stops}&\]\0-\x08\v\f\x0E-\x1F\uD800-\uDFFF\uFFFE\uFFFF]*`;
  const special = String.raw`&(?:amp|lt|gt|quot|apos|#x[9AD]|#9|#1[03]);|\](?!\]>)|[\uD800-\uDBFF][\uDC00-\uDFFF]`;
  return `${ordinary}(?:(?:${special})${ordinary}){0,1000}`;
}

const DECLARATION = /<\?xml version="1\.0"(?: encoding="(?:UTF|utf)-8")?(?: standalone="(?:yes|no)")?\?>[\r\n]*/y;
const NAME = /[A-Za-z_][\w.:-]*/y;
const VALUE = new RegExp(`="${charactersBefore('<"')}"`, 'y');
const TEXT = new RegExp(charactersBefore('<'), 'y');
const END = /[\r\n]*$/y;

/**
 * Reports the tags of a part, and refuses one that is not well formed. Office writes a small, plain subset of XML, which
 * patterns read several times faster than saxes. From the first thing outside that subset, saxes reads and judges.
 */
export function scanTags(source: string, listener: TagListener): void {
  const reported = scanPlainTags(source, listener);
  if (reported !== undefined) scanAnyTags(source, listener, reported);
}

/** Gives the offset up to which it has reported, or undefined if that was the whole document. */
function scanPlainTags(source: string, listener: TagListener): number | undefined {
  /** The end of a match at `from`, or 0. */
  const past = (pattern: RegExp, from: number): number => {
    pattern.lastIndex = from;
    return pattern.test(source) ? pattern.lastIndex : 0;
  };
  const open: string[] = [];
  const attributes: string[] = [];

  function endTag(start: number): number {
    const name = open.pop();
    if (name === undefined) return 0;
    const end = start + name.length + '</>'.length;
    if (source.charCodeAt(end - 1) !== GREATER_THAN || !source.startsWith(name, start + 2)) return 0;
    listener.leave(start, end);
    return end;
  }

  function startTag(start: number): number {
    let at = past(NAME, start + 1);
    if (!at) return 0;
    const name = source.slice(start + 1, at);
    let namespaces: Map<string, string> | undefined;
    for (let count = 0; source.charCodeAt(at) === SPACE; count++) {
      const nameStart = at + 1;
      const nameEnd = past(NAME, nameStart);
      if (!nameEnd) {
        at = nameStart;
        break;
      }
      const attribute = (attributes[count] = source.slice(nameStart, nameEnd));
      at = past(VALUE, nameEnd);
      if (!at || count === MOST_PLAIN_ATTRIBUTES || attributes.indexOf(attribute) < count) return 0;
      if (attribute.startsWith(XMLNS)) {
        (namespaces ??= new Map()).set(attribute.slice(XMLNS.length + 1), source.slice(nameEnd + 2, at - 1));
      }
    }
    const isEmpty = source.charCodeAt(at) === SLASH;
    const end = at + (isEmpty ? 2 : 1);
    if (source.charCodeAt(end - 1) !== GREATER_THAN) return 0;
    listener.enter(name, start, end, namespaces);
    if (isEmpty) listener.leave(end, end);
    else open.push(name);
    return end;
  }

  let position = past(DECLARATION, 0);
  do {
    const start = open.length > 0 && source.charCodeAt(position) !== LESS_THAN ? past(TEXT, position) : position;
    if (source.charCodeAt(start) !== LESS_THAN) return position;
    const end = source.charCodeAt(start + 1) === SLASH ? endTag(start) : startTag(start);
    if (!end) return position;
    position = end;
  } while (open.length > 0);
  return past(END, position) ? undefined : position;
}

/** Checks the whole document, and reports the tags that end after `reported`. */
function scanAnyTags(source: string, listener: TagListener, reported: number): void {
  const parser = new XmlParser(source);
  // A tag has only one "<", and the parser has just passed its end.
  const tagStart = (): number => source.lastIndexOf('<', parser.position - 1);
  let attributeCount = 0;
  let namespaces: Map<string, string> | undefined;
  parser.on('attribute', ({ name, value }) => {
    checkAttributeCount(++attributeCount);
    if (name.startsWith(XMLNS)) (namespaces ??= new Map()).set(name.slice(XMLNS.length + 1), value);
  });
  parser.on('opentag', ({ name }) => {
    if (parser.position > reported) listener.enter(name, tagStart(), parser.position, namespaces);
    attributeCount = 0;
    namespaces = undefined;
  });
  parser.on('closetag', ({ isSelfClosing }) => {
    if (parser.position > reported) listener.leave(isSelfClosing ? parser.position : tagStart(), parser.position);
  });
  parser.on('doctype', () => parser.fail('Office allows no DTD'));
  parser.write(source).close();
}
