import { hasMarks, type MarkedText, unescapeText } from '../../../core/marks.js';
import type { Document, DocumentOptions } from '../../document.js';
import { type MarkupReading, markupReading } from '../markup-reading.js';
import { SplicedDocument } from '../spliced-document.js';
import { WithheldText } from '../withheld-text.js';
import type { Translatable } from './edited-document.js';

/** How one kind of short text is read. */
export interface PieceReader {
  options: DocumentOptions;
  walk(reading: MarkupReading): void;
  /** How `walk` would write the words of a piece that is one bare sentence. */
  escape(text: string): string;
}

/**
 * Reads a text as a document of its own. Only its segments are kept, since a read document takes many times a short
 * text's memory: it is read again to be written, unless it is one bare sentence, as most are.
 */
export function readPiece(text: string, reader: PieceReader, target?: string): Translatable<string> {
  return new Piece(text, reader, target);
}

/** A class, because a file has one for each string, and closures would take several times the memory. */
class Piece implements Translatable<string> {
  readonly segments: readonly MarkedText[];
  private readonly isBare: boolean;

  constructor(
    private readonly text: string,
    private readonly reader: PieceReader,
    private readonly target: string | undefined,
  ) {
    const { segments } = readWhole(text, reader, target);
    this.isBare = segments.length === 1 && segments[0] === text && !hasMarks(text) && !text.includes('&');
    this.segments = this.isBare ? [text] : segments.slice();
  }

  write(translations: readonly MarkedText[], to: string): string {
    const { text, reader } = this;
    if (this.isBare) return translations[0] === text ? text : reader.escape(unescapeText(translations[0]!));
    return [...readWhole(text, reader, this.target).assemble(translations, to)].join('');
  }
}

function readWhole(text: string, reader: PieceReader, target: string | undefined): Document {
  const document = new SplicedDocument(text, reader.options, '', undefined, target);
  reader.walk(markupReading(document, new WithheldText()));
  document.splices.sort();
  return document;
}
