import type { Document, DocumentOptions } from '../document.js';
import type { Reader } from '../format.js';
import { type Change, EditedDocument, SourceFile } from '../kit/edits/edited-document.js';
import { type PieceReader, readPiece } from '../kit/edits/read-piece.js';
import { cueTextReader } from './cue-text.js';
import { type Dialect, parseCues } from './cues.js';
import { layOut } from './lay-out.js';
import { findPassages } from './passages.js';
import { findTurns, joinLines, type Turn } from './turns.js';

/** No part of the standard, but YouTube writes it. */
const LANGUAGE_HEADER = /^WEBVTT.*(?:\r?\n.+){0,20}?\r?\nLanguage: ?([\w-]+)/d;

export const readSrt: Reader = (source, options) => read(source, options, 'srt');
export const readVtt: Reader = (source, options) => read(source, options, 'vtt');

function read(source: string, options: DocumentOptions, dialect: Dialect): Document {
  const file = new SourceFile(source);
  const reader = cueTextReader(dialect, options);
  const passages = findPassages(findTurns(parseCues(file, dialect), file.lineEnd));
  const changes = passages.map((turns) => readPassage(turns, reader));
  const label = options.updateLang !== false && LANGUAGE_HEADER.exec(file.text)?.indices![1];
  if (label) {
    const [start, end] = label;
    changes.unshift({ offset: start, segments: [], write: (_, target) => [{ start, end, text: target }] });
  }
  return new EditedDocument(file, changes);
}

const CONTEXT = { role: 'subtitle' };

function readPassage(turns: readonly Turn[], reader: PieceReader): Change {
  const piece = readPiece(joinLines(turns.flatMap(({ lines }) => lines)), reader);
  return {
    offset: turns[0]!.start,
    context: CONTEXT,
    segments: piece.segments,
    write(translations, target) {
      if (translations.every((translation, index) => translation === piece.segments[index])) return [];
      const texts = layOut(piece.write(translations, target), turns);
      return turns.map(({ start, end }, index) => ({ start, end, text: texts[index]! }));
    },
  };
}
