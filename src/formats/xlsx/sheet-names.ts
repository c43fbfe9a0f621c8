import { unescape } from 'node:querystring';
import { decodeXML } from 'entities/decode';
import type { DocumentWarning } from '../document.js';
import { countBelow } from '../kit/places.js';
import type { Stretch } from '../ooxml/part-reading.js';
import { fold } from './consistency/terms.js';
import { needsQuotes } from './formulas/tokenize.js';
import type { CellPhrase } from './phrases.js';

export interface Sheet {
  name: string;
  /** Its name as a text to translate, which no cell shares. */
  phrase: CellPhrase;
  /** A formula names it as an end of a run, as in `Jan:Dec!A1`. LibreOffice cannot read a run in quotes. */
  endsRun?: boolean;
}

const MAX_NAME_LENGTH = 31;
/** The longest name with every character escaped. */
const LONGEST_SPELLING = 9 * MAX_NAME_LENGTH;
const INVALID_NAME = /[[\]:*?/\\\p{Cc}]|^'|'$|^\s*$|^history$/iu;

/** The names that stand before a `!` in a part, outside the stretches that will follow a new name. */
export function* namesBeforeMarks(source: string, followed: readonly Stretch[]): Generator<string> {
  const sorted = followed.toSorted((one, other) => one.start - other.start);
  let previous = -1;
  for (let at = source.indexOf('!'); at >= 0; previous = at, at = source.indexOf('!', at + 1)) {
    const around = sorted[countBelow(at + 1, sorted.length, (index) => sorted[index]!.start) - 1];
    if (around && at < around.end) continue;
    const written = decodeXML(source.slice(Math.max(previous + 1, at - LONGEST_SPELLING), at));
    const before = unescape(written).replace(/'$/, '').replaceAll("''", "'").slice(-MAX_NAME_LENGTH).toLowerCase();
    for (let start = 0; start < before.length; start++) {
      if (start === 0 || !/[\p{L}\p{N}]/u.test(before[start - 1]!)) yield before.slice(start);
    }
  }
}

/** The new name of each sheet that can take its translation, by its old name in lower case. */
export function renameSheets(
  sheets: readonly Sheet[],
  translationOf: (sheet: Sheet) => string,
  warn: (warning: DocumentWarning) => void,
): Map<string, string> {
  // Every old name is reserved, since its sheet may have to keep it.
  const taken = new Set(sheets.map(({ name }) => fold(name)));
  const names = new Map<string, string>();
  for (const sheet of sheets) {
    const name = translationOf(sheet);
    if (name === sheet.name) continue;
    const isTaken = fold(name) !== fold(sheet.name) && taken.has(fold(name));
    const breaksRun = sheet.endsRun && needsQuotes(name) && !needsQuotes(sheet.name);
    if (isTaken || breaksRun || name.length > MAX_NAME_LENGTH || INVALID_NAME.test(name)) {
      const why = isTaken
        ? "is another sheet's name"
        : "is over 31 characters long, or has one that this sheet's name may not";
      const message = `The name of the sheet ${sheet.name} was left as it is, because its translation ${why}.`;
      warn({ code: 'translation_unused', message, section: sheet.name });
    } else {
      taken.add(fold(name));
      names.set(sheet.name.toLowerCase(), name);
    }
  }
  return names;
}
