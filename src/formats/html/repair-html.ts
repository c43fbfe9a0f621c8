import { applyEdits } from '../kit/edits/edited-document.js';
import { wordSet } from '../kit/tags.js';
import { BLOCKS } from './blocks.js';
import { scanHtml, VOID } from './scanner/scan-html.js';
import { Branches } from './templates/branches.js';

/** Elements that can be put around text without hiding it or making it code. Any other is supplied empty. */
const WRAPS_TEXT = wordSet(`a b big blockquote center dd div dt em font h1 h2 h3 h4 h5 h6 i li p s section small span
  strike strong u`);

interface Insertion {
  offset: number;
  tag: string;
}

/**
 * Inserts the missing start and end tags, and changes nothing else. In a template, a tag is supplied only where no
 * branch lies between it and its partner: two branches may each open, or each close, the same element.
 */
export function repairHtml(source: string): string {
  const insertions: Insertion[] = [];
  /** For the document and each open element: its name, its start, and where the text since its last block began. */
  const levels = [{ name: '', start: 0, textStart: 0 }];
  /** Where a missing `<html>` or `<body>` belongs. */
  const starts = { html: 0, body: 0 };
  const branches = new Branches(source);
  /** By name, the elements that are open or that reached across a branch. A stray end tag may be meant for one. */
  const possiblyOpen = new Map<string, number>();
  let afterTag = 0;
  let inPlaintext = false;

  const passTag = (name: string, end: number): void => {
    afterTag = end;
    if (BLOCKS.has(name) || name === 'a') levels.at(-1)!.textStart = end;
    if (name === 'head' || name === 'body' || name === 'html') starts.body = end;
    if (name === 'html') starts.html = end;
  };
  const count = (name: string, change: number): void =>
    void possiblyOpen.set(name, (possiblyOpen.get(name) ?? 0) + change);
  const leave = (end: number): void => {
    const { name, start } = levels.pop()!;
    if (!branches.since(start)) count(name, -1);
    branches.tag(name, end);
    passTag(name, end);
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
    enter({ name, start, end }) {
      levels.push({ name, start, textStart: end });
      count(name, 1);
      branches.tag(name, end);
      afterTag = end;
      if (name === 'html') starts.body = end;
    },
    leave: (_, end) => leave(end),
    abandon({ name, start, ended }, offset) {
      // Nothing can end `plaintext`: a tag after it would be shown as text.
      inPlaintext ||= name === 'plaintext';
      if (!ended && !inPlaintext && !branches.since(start)) insertions.push({ offset, tag: `</${name}>` });
      leave(offset);
    },
    strayEndTag(name, start, end, misnested) {
      if (VOID.has(name)) return;
      branches.tag(name, end);
      const offset = startOf(name, start);
      const partner = misnested?.element.start ?? (possiblyOpen.get(name) ? 0 : offset);
      passTag(name, end);
      if (branches.since(partner)) return;
      // `<b>1<p>2</b>` becomes `<b>1</b><p><b>2</b>`, as it does in a browser.
      if (misnested) insertions.push({ offset: misnested.before, tag: `</${name}>` });
      const tag = misnested ? source.slice(misnested.element.start, misnested.element.end) : `<${name}>`;
      insertions.push({ offset, tag });
    },
    text: (start, end) => branches.text(start, end),
    cdata() {},
    comment(start, end) {
      branches.comment(start, end);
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
  const edits = [...ends, ...starts].map(({ offset, tag }) => ({ start: offset, end: offset, text: tag }));
  return [...applyEdits(source, edits)].join('');
}
