import type { MarkedText } from '../../../core/marks.js';
import { parsePlain, usesPrintf } from '../../../messages/plain.js';
import type { FindPlaceholders } from '../placeholders.js';
import { ORDERED_WORD, type Placeholder, WORD } from '../standing.js';
import { firstMatch, KEPT_WORD } from '../syntax.js';
import type { Translatable } from './edited-document.js';

/** The rules of a function that fills values into a string, such as printf. */
export interface FormatSyntax {
  /** All that the function reads as its own, where a file says that it is used. One that must keep its order has the group `ordered`. */
  directives?: RegExp;
  /** Spells an engine's words so that the function finds no directive in them. */
  escape(translation: MarkedText, source: MarkedText): MarkedText;
}

export const PERCENT_SIGNS: FormatSyntax = {
  escape: (translation, source) => (source.includes('%') ? translation : translation.replaceAll('%', '%%')),
};

/** For a string of which the file says nothing. */
export function guessFormat(text: string): FormatSyntax | undefined {
  return text.includes('%') && usesPrintf(parsePlain(text)) ? PERCENT_SIGNS : undefined;
}

export function escaped<Result>(words: Translatable<Result>, format: FormatSyntax | undefined): Translatable<Result> {
  if (!format) return words;
  const { segments } = words;
  const escape = (translation: MarkedText, index: number): MarkedText =>
    translation === segments[index] ? translation : format.escape(translation, segments[index]!);
  return { segments, write: (translations, target) => words.write(translations.map(escape), target) };
}

/** Finds every directive, even one that reads as prose, such as the `% o` of `5% off`, and then what `find` does. */
export function withDirectives(find: FindPlaceholders, directives: RegExp): FindPlaceholders {
  return (source, decoded, syntax) => {
    const own = new Map<number, Placeholder>();
    for (let match = firstMatch(directives, decoded.text); match; match = directives.exec(decoded.text)) {
      const { index, 0: directive, groups } = match;
      const standing = groups?.ordered === undefined ? WORD : ORDERED_WORD;
      own.set(index, { start: index, end: index + directive.length, standing });
    }
    const text = decoded.text.replace(directives, (directive) => KEPT_WORD.repeat(directive.length));
    const found: Placeholder[] = [];
    // Each character of a directive is found alone, unless it is part of something larger, such as a tag.
    for (const next of find(source, { ...decoded, text }, syntax)) {
      if (next.start < (found.at(-1)?.end ?? 0)) continue;
      const directive = own.get(next.start);
      found.push(directive && directive.end >= next.end ? directive : next);
    }
    return found;
  };
}
