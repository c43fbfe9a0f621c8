import { takeAccessKey } from '../../../core/access-keys.js';
import { tokenize, writeTokens } from '../../../core/marks.js';
import { MessageError } from '../../../messages/message.js';
import type { DocumentOptions } from '../../document.js';
import type { MarkupReading } from '../markup-reading.js';
import type { Draft } from '../segments/draft-segment.js';
import { readMessage } from '../values/read-message.js';
import { walkValue } from '../values/read-value.js';
import { kindOf, type ValueKind } from '../values/value-kind.js';
import type { Translatable } from './edited-document.js';
import { escaped, type FormatSyntax, withDirectives } from './format-strings.js';
import { type PieceReader, readPiece } from './read-piece.js';

/** The options under which a program's strings are read. Their placeholders are always protected. */
export function stringOptions({ from, keepTerms, splitLines }: DocumentOptions): DocumentOptions {
  return { from, keepTerms, splitLines, updateLang: false };
}

/** One string of a program, without the escapes of its file. An ICU message gets the plural forms of `target`. */
export function readString(
  text: string,
  options: DocumentOptions,
  format: FormatSyntax | undefined,
  target?: string,
): Translatable<string> {
  return escaped(readPiece(text, new StringReader(options, kindOfString(text), format), target), format);
}

class StringReader implements PieceReader {
  constructor(
    readonly options: DocumentOptions,
    private readonly kind: ValueKind,
    private readonly format: FormatSyntax | undefined,
  ) {}

  walk(reading: MarkupReading): void {
    const { kind, format } = this;
    const findPlaceholders = format?.directives
      ? withDirectives(reading.findPlaceholders, format.directives)
      : reading.findPlaceholders;
    const addSegment = (draft: Draft): void => reading.addSegment(kind === 'text' ? withoutAccessKey(draft) : draft);
    walkValue({ ...reading, findPlaceholders, addSegment }, { kind });
  }

  escape(words: string): string {
    return words;
  }
}

/** Whether `readString` would translate an ICU message branch by branch, since it is not valid or has too many choices. */
export function keepsSourceForms(text: string, options: DocumentOptions): boolean {
  if (kindOf(text) !== 'icu') return false;
  const { from = 'en' } = options;
  try {
    readMessage({ text: text.trim() }, { syntax: 'icu', pluralType: 'cardinal', from, to: from }, options);
    return false;
  } catch (error) {
    if (error instanceof MessageError) return true;
    throw error;
  }
}

/** A program's messages use backticks and asterisks as they are, and would show the backslashes of Markdown. */
function kindOfString(text: string): ValueKind {
  const kind = kindOf(text);
  return kind === 'markdown' && !/\]\(|\*\*/.test(text) ? 'text' : kind;
}

function withoutAccessKey(draft: Draft): Draft {
  const labelled = /[&_]/.test(draft.text) && takeAccessKey(tokenize(draft.text));
  return labelled ? { ...draft, text: writeTokens(labelled.label), accessKey: labelled.key } : draft;
}
