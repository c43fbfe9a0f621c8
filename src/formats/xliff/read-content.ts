import { decodeXML } from 'entities/decode';
import { hasIcuChoice } from '../../messages/syntaxes.js';
import type { DocumentOptions } from '../document.js';
import type { Translatable } from '../kit/edits/edited-document.js';
import { escaped, guessFormat } from '../kit/edits/format-strings.js';
import { readPiece } from '../kit/edits/read-piece.js';
import { readString } from '../kit/edits/read-string.js';
import type { MarkupReading } from '../kit/markup-reading.js';
import { Segmenter } from '../kit/segments/segmenter.js';
import { CONTROL, WORD } from '../kit/standing.js';
import { withoutMessageSyntax } from '../kit/values/message-text.js';
import { CDATA, CDATA_CLOSE, CDATA_OPEN } from '../kit/walker.js';
import { looksLikeHtml } from '../xml/looks-like-html.js';
import { XML } from '../xml/syntaxes.js';
import type { Token } from './inline.js';

/** Entities of the file's own DTD, which only XML's syntax keeps as they are. */
const OTHER_ENTITY = /&(?!#|(?:amp|lt|gt|quot|apos);)/;

export function textOf(source: string, tokens: readonly Token[]): string {
  return source.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0);
}

/** Reads a source, to give the content of its target as XML. */
export function readContent(
  source: string,
  tokens: readonly Token[],
  preservesSpace: boolean,
  options: DocumentOptions,
): Translatable<string> {
  const raw = textOf(source, tokens);
  const isMessage = hasIcuChoice(raw);
  const kind = tokens.length === 1 && !isMessage ? tokens[0]!.kind : undefined;
  if (kind === 'cdata') {
    const text = raw.slice(CDATA_OPEN.length, -CDATA_CLOSE.length);
    return asString(raw, text, options, (written) => CDATA_OPEN + CDATA.escape(written) + CDATA_CLOSE);
  }
  // Unless white space is preserved, a line break only wraps the file.
  const isString = preservesSpace || !/[\r\n]/.test(raw) || looksLikeHtml(raw, 'text');
  if (kind === 'text' && isString && !OTHER_ENTITY.test(raw)) {
    const spell = (written: string): string => XML.text.escape(written);
    return asString(
      raw,
      decodeXML(raw),
      options,
      raw.includes('\n') ? spell : (text) => spell(text).replaceAll('\n', '&#10;'),
    );
  }

  const offset = tokens[0]?.start ?? 0;
  const walkAll = (reading: MarkupReading): void => walk(reading, tokens, offset, preservesSpace);
  const piece = readPiece(raw, { options, walk: walkAll, escape: (text) => XML.text.escape(text) });
  const words = tokens.map(({ kind, start, end }) => (kind === 'text' ? source.slice(start, end) : ' ')).join('');
  return escaped(piece, isMessage ? { escape: withoutMessageSyntax } : guessFormat(words));
}

function asString(
  raw: string,
  text: string,
  options: DocumentOptions,
  spell: (text: string) => string,
): Translatable<string> {
  const string = readString(text, options, guessFormat(text));
  return {
    segments: string.segments,
    write(translations, target) {
      const written = string.write(translations, target);
      return written === text ? raw : spell(written);
    },
  };
}

function walk(reading: MarkupReading, tokens: readonly Token[], offset: number, preservesSpace: boolean): void {
  const segmenter = new Segmenter(reading, XML.text);
  for (const token of tokens) {
    const [start, end] = [token.start - offset, token.end - offset];
    for (const sub of token.subs ?? []) walk(reading, sub, offset, preservesSpace);
    switch (token.kind) {
      case 'text':
        segmenter.text(start, end, preservesSpace);
        break;
      case 'cdata': {
        // Words that crossed its edge would be spelled for the wrong side of it.
        segmenter.boundary();
        const section = new Segmenter(reading, XML.cdata);
        section.text(start + CDATA_OPEN.length, end - CDATA_CLOSE.length, preservesSpace);
        section.boundary();
        break;
      }
      case 'open':
        segmenter.open(start, end, 'inline');
        break;
      case 'close':
        segmenter.close(start, end);
        break;
      case 'break':
        segmenter.boundary();
        break;
      default:
        segmenter.opaque(start, end, { ...(token.kind === 'word' ? WORD : CONTROL), divides: false });
    }
  }
  segmenter.boundary();
}
