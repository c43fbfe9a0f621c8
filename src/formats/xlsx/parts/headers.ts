import { decodeXML } from 'entities/decode';
import { BRANCH, CONTROL, WORD } from '../../kit/standing.js';
import type { Inline, Style } from '../../ooxml/runs.js';
import type { XmlElement } from '../../ooxml/xml-tree.js';
import { decodeString, writeString } from '../strings.js';
import { type BookPart, contentOf } from './book-part.js';

const MAX_LENGTH = 255;
/** A font, a colour, a size, a page number with its offset, or any other letter (ECMA-376 part 1, §18.3.1.39). */
const CODE = /(&(?:"[^"]*"|K[\dA-Fa-f]{2}[\dA-Fa-f+-]{4}|\d+|P[+-]\d+|[^]))/;
/** Stands after a font's size until it is known what follows: a digit there would become part of the size. */
const SIZE_END = '\0';
const WORDS: Style = { key: '', write: (text) => writeString(text.replaceAll('&', '&&')) };

/** A page's header or footer. Page numbers and dates are words of their sentence, and each of its sections is one. */
export function readHeader(part: BookPart, element: XmlElement, section: string): void {
  const slot = contentOf(element);
  const inlines = slot.text.split(CODE).map((piece, index): Inline => {
    if (index % 2 === 0 || piece === '&&') return { kind: 'text', text: piece.replace('&&', '&'), style: WORDS };
    const standing = /^&[PNDTZFA]/.test(piece) ? WORD : /^&[LCR]/.test(piece) ? BRANCH : CONTROL;
    return { kind: 'opaque', standing, write: () => writeString(piece) + (/^&\d/.test(piece) ? SIZE_END : '') };
  });
  const about = { section, role: /Footer$/.test(element.name) ? 'footer' : 'header' };
  part.reading.addParagraph(slot, inlines, about);
  part.reading.rewrite(element, (output) => {
    const pieces = output.copy(slot.start, slot.end).split(SIZE_END);
    const written = pieces.map((piece, index) => (index > 0 && /^\d/.test(piece) ? ` ${piece}` : piece)).join('');
    if (!part.fits(decodeString(decodeXML(written)), Math.max(MAX_LENGTH, slot.text.length), about))
      return element.markup;
    return element.startTag + written + element.source.slice(slot.end, element.end);
  });
}
