import { decodeHTMLStrict } from 'entities/decode';
import type { DocumentOptions } from '../document.js';
import type { PieceReader } from '../kit/edits/read-piece.js';
import type { MarkupReading } from '../kit/markup-reading.js';
import { Segmenter } from '../kit/segments/segmenter.js';
import { ASIDE, CONTROL } from '../kit/standing.js';
import { dropForbidden, escaping, KEPT_CONTROL, type Syntax } from '../kit/syntax.js';
import type { Dialect } from './cues.js';

/** A tag, a time within a cue, or a code that SRT has borrowed from other formats: `{\an8}`, `{y:i}`. */
export const TAG = String.raw`</?[A-Za-z][^<>]{0,300}>|<\d[\d:.]{4,14}>|\{(?:\\|[A-Za-z]:)[^{}]{1,200}\}`;
/** The reading of a Japanese word, which says nothing of its translation. */
const RUBY_TEXT = String.raw`<rt>[^<]{0,200}</rt>`;
export const REFERENCE = String.raw`&#?\w{2,31};`;

export const MARKUP = new RegExp(`${RUBY_TEXT}|${TAG}`, 'g');

const SYNTAXES: Record<Dialect, Syntax> = {
  // SRT has no escapes, so what would be read as a tag or a time is written with characters that look like it.
  srt: {
    escapes: /\\[Nnh]/g,
    unescape: () => KEPT_CONTROL,
    escape: (text) =>
      dropForbidden(text)
        .replace(/<(?=[A-Za-z/\d]|$)/g, '‹')
        .replace(/\{(?=\\|[A-Za-z]:)/g, '(')
        .replace(/-+>/g, '→'),
  },
  vtt: { escapes: new RegExp(REFERENCE, 'g'), unescape: decodeHTMLStrict, escape: escaping(/[&<>]/g) },
};

/** The name of a tag that can have a partner, in lower case. */
export function nameOf(tag: string): string | undefined {
  return tag.startsWith('<rt>') ? undefined : /^<\/?([a-z]+)/i.exec(tag)?.[1]!.toLowerCase();
}

export function cueTextReader(dialect: Dialect, options: DocumentOptions): PieceReader {
  const syntax = SYNTAXES[dialect];
  return { options, walk: (reading) => walk(reading, syntax), escape: (text) => syntax.escape(text) };
}

/** The offsets of the tags that have a partner. Any other lasts until its cue ends. */
export function pairedTagsIn(text: string): Set<number> {
  const paired = new Set<number>();
  const open: { name: string; index: number }[] = [];
  for (const { 0: tag, index } of text.matchAll(MARKUP)) {
    const name = nameOf(tag);
    if (name && tag[1] !== '/') open.push({ name, index });
    else if (name && open.at(-1)?.name === name) paired.add(open.pop()!.index).add(index);
  }
  return paired;
}

function walk(reading: MarkupReading, syntax: Syntax): void {
  const { source } = reading;
  const segmenter = new Segmenter(reading, syntax);
  const paired = pairedTagsIn(source);
  let position = 0;
  for (const { 0: tag, index } of source.matchAll(MARKUP)) {
    segmenter.text(position, index);
    position = index + tag.length;
    if (!paired.has(index)) segmenter.opaque(index, position, tag.startsWith('<rt>') ? ASIDE : CONTROL);
    else if (tag[1] === '/') segmenter.close(index, position);
    else segmenter.open(index, position, 'inline');
  }
  segmenter.text(position, source.length);
  segmenter.boundary();
}
