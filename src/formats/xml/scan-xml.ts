import { IntList } from '../kit/int-list.js';
import { checkDepth } from '../kit/limits.js';
import type { StartTag } from '../kit/tags.js';
import { readStartTag } from './start-tag.js';
import { XmlParser } from './xml-parser.js';

export interface XmlListener {
  enter(tag: StartTag): void;
  /** The end tag is empty for `<e/>`. */
  leave(start: number, end: number): void;
  text(start: number, end: number): void;
  cdata(start: number, end: number): void;
  /** A comment, a processing instruction or the doctype. */
  markup(start: number, end: number): void;
}

/** Goes through a document that has been scanned before. */
export type Replay = (listener: XmlListener) => void;

/** Takes the ends of markup from saxes, which checks that the document is well formed; text is the gaps between. */
export function scanXml(source: string, listener: XmlListener): void {
  findEndsOfMarkup(source, reporter(source, listener));
}

/** As `scanXml`, for a reader that needs further passes. Those are spared saxes, which takes most of a scan's time. */
export function recordXml(source: string, listener: XmlListener): Replay {
  const ends = new IntList();
  const report = reporter(source, listener);
  findEndsOfMarkup(source, (end) => {
    ends.push(end);
    report(end);
  });
  return (later) => {
    const repeat = reporter(source, later);
    for (let index = 0; index < ends.length; index++) repeat(ends.get(index));
  };
}

function findEndsOfMarkup(source: string, found: (end: number) => void): void {
  const parser = new XmlParser(source);
  const here = (): void => found(parser.position);
  parser.on('doctype', here);
  parser.on('processinginstruction', here);
  // saxes reports a comment before it has read the final `>`.
  parser.on('comment', () => found(parser.position + 1));
  parser.on('cdata', here);
  parser.on('opentag', here);
  parser.on('closetag', ({ isSelfClosing }) => {
    if (!isSelfClosing) here();
  });
  parser.write(source).close();
}

/** Gives a function that takes the end of each piece of markup in turn, and reports it with the text before it. */
function reporter(source: string, listener: XmlListener): (end: number) => void {
  let position = /^<\?xml\s/.test(source) ? source.indexOf('?>') + 2 : 0;
  let depth = 0;
  return (end) => {
    const start = source.indexOf('<', position);
    if (start > position && depth > 0) listener.text(position, start);
    position = end;

    const second = source[start + 1];
    if (second === '/') {
      depth--;
      listener.leave(start, end);
    } else if (second === '!' && source[start + 2] === '[') {
      listener.cdata(start, end);
    } else if (second === '!' || second === '?') {
      listener.markup(start, end);
    } else {
      checkDepth(depth + 1);
      listener.enter(readStartTag(source, start, end));
      if (source[end - 2] === '/') listener.leave(end, end);
      else depth++;
    }
  };
}
