import { wordSet } from '../kit/tags.js';
import { BLOCKS } from './blocks.js';
import { scanHtml, VOID } from './scanner/scan-html.js';

/** Elements that can be put around text without hiding it or making it code. Any other is supplied empty. */
const WRAPS_TEXT = wordSet(`a b big blockquote center dd div dt em font h1 h2 h3 h4 h5 h6 i li p s section small span
  strike strong u`);

interface Insertion {
  offset: number;
  tag: string;
}

/** Inserts the missing start and end tags, and changes nothing else. */
export function repairHtml(source: string): string {
  const insertions: Insertion[] = [];
  /** For the document and each open element: its name, and where the text since its last block began. */
  const levels = [{ name: '', textStart: 0 }];
  /** Where a missing `<html>` or `<body>` belongs. */
  const starts = { html: 0, body: 0 };
  let afterTag = 0;
  let inPlaintext = false;

  const passTag = (name: string, end: number): void => {
    afterTag = end;
    if (BLOCKS.has(name) || name === 'a') levels.at(-1)!.textStart = end;
    if (name === 'head' || name === 'body' || name === 'html') starts.body = end;
    if (name === 'html') starts.html = end;
  };
  const startOf = (name: string, endTagStart: number): number => {
    const level = levels.at(-1)!;
    if (name === 'html' && levels.length === 1) return starts.html;
    if (name === 'body' && (levels.length === 1 || level.name === 'html')) return starts.body;
    if (!WRAPS_TEXT.has(name)) return endTagStart;
    return BLOCKS.has(name) ? level.textStart : afterTag;
  };

  scanHtml(source, {
    supplyingStartTags: true,
    enter({ name, end }) {
      levels.push({ name, textStart: end });
      afterTag = end;
      if (name === 'html') starts.body = end;
    },
    leave: (_, end) => passTag(levels.pop()!.name, end),
    abandon({ name, ended }, offset) {
      // Nothing can end `plaintext`: a tag after it would be shown as text.
      inPlaintext ||= name === 'plaintext';
      if (!ended && !inPlaintext) insertions.push({ offset, tag: `</${name}>` });
      levels.pop();
      passTag(name, offset);
    },
    strayEndTag(name, start, end, misnested) {
      if (VOID.has(name)) return;
      // `<b>1<p>2</b>` becomes `<b>1</b><p><b>2</b>`, as it does in a browser.
      if (misnested) insertions.push({ offset: misnested.before, tag: `</${name}>` });
      const tag = misnested ? source.slice(misnested.element.start, misnested.element.end) : `<${name}>`;
      insertions.push({ offset: startOf(name, start), tag });
      passTag(name, end);
    },
    text() {},
    cdata() {},
    comment(start, end) {
      if (levels.length === 1 && /^<(?:!doctype|\?xml)/i.test(source.slice(start, start + 9))) {
        afterTag = levels[0]!.textStart = starts.html = starts.body = end;
      }
    },
  });
  return insert(source, insertions);
}

function insert(source: string, insertions: Insertion[]): string {
  // At one offset, end tags come first, innermost first; then start tags, outermost (found last) first.
  const ends = insertions.filter(({ tag }) => tag.startsWith('</'));
  const starts = insertions.filter(({ tag }) => !tag.startsWith('</')).reverse();
  let position = 0;
  const pieces = [...ends, ...starts]
    .sort((one, other) => one.offset - other.offset)
    .map(({ offset, tag }) => source.slice(position, (position = offset)) + tag);
  return pieces.join('') + source.slice(position);
}
