import { hasLetters } from '../../core/marks.js';
import { isDataValue } from '../xml/data-values.js';

/**
 * What a string looks like: `data` is for programs beyond doubt; a `token` (`USD`, `RichText`) most often
 * is; a `word` (`red`, `in-stock`, `SALE`, `Yes`) may be either; a `label` is one word as people write it; and the rest have several.
 */
export type Shape = 'data' | 'token' | 'word' | 'label' | 'phrase' | 'sentence';

const PRICE_UNIT = '(?:mo|month|yr|year|wk|week|day|night|hr|hour|min|minute|user|seat|person|unit|each)';
const UNSPACED_DATA = new RegExp(
  `^(?:${[
    String.raw`(?:[a-z][a-z\d+.-]{0,20}:){1,3}//.*|(?:mailto|tel|urn|data|arn):.+|www\..+|[\w.+-]+@[\w.-]+|@[\w.-]+/[\w./-]+`,
    // Paths, anchors and media types, but not what follows a price.
    String.raw`(?:\.{0,2}|~)/(?!${PRICE_UNIT}$)[\w#?].*|[A-Z]:\\.*|#[a-z][\w-]*|(?:application|audio|font|image|text|video)/[\w.+-]+`,
    // Names in code, files and hosts, but not "e.g." or "Wait...what".
    String.raw`[\w$-]{2,}(?:(?:\.|::)[a-z][\w$-]+)+(?:\.\w+)?(?:/.*)?|[\w.:$-]*_[\w.:$-]*[A-Za-z\d]|[a-z]+[A-Z][A-Za-z\d]*|:[a-z_]+`,
    // What spreadsheets and programs write for no value, or for a yes or a no.
    String.raw`#[A-Z/0]{3,9}[!?]?|True|False|NaN`,
    // Codes and versions.
    String.raw`(?=.*\d)[A-Z\d][A-Z\d./:#-]{3,}|v?\d+(?:\.\d+)+[\w.+-]*|(?=.*\d.*\d)[A-Za-z\d+/=]{12,}|[a-z]{2}-[A-Z]{2}`,
  ].join('|')})$`,
);
const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t?ember|ober)?';
const SPACED_DATA = new RegExp(
  `^(?:${[
    String.raw`\d{4}-\d\d-\d\d[ T]\d[\d:.]+ ?(?:[A-Z]{1,4}|[+-][\d:]+)?$`,
    String.raw`(?:[A-Z][a-z]{2}(?:[a-z]{0,3}day)?,? )?(?:\d\d? ${MONTH}|${MONTH} \d\d?,?) \d{4}(?: \d\d:[\d:]+(?: [A-Z+\d-]{1,9})?)?$`,
    String.raw`\d[\d/.-]{5,9} \d\d?:[\d:]+ ?[AP]M$|\d\d?-[A-Z][a-z]{2}-\d{2,4}$`,
    // A date's pattern, such as "MMM d, yyyy".
    String.raw`(?=.*(?:MM|yy|YY|HH|h:mm|DD))(?:([yYMdDEHhmsSaAZz])\1{0,4}(?:[ ,./:-]{1,2}|$)){2,12}$`,
    String.raw`(?:rgba?|hsla?|var|calc|url|linear-gradient)\(.*\)$|(?:-?[\d.]+(?:px|r?em|%)? ?){1,4}$`,
    String.raw`[[{]\s*(?:\{\s*)?["'][^"'\n]{0,200}["']\s*(?:[:,\]]|=>)`,
    // An icon's classes, and a mailbox with its owner's name.
    String.raw`(?<set>fa|bi|mdi|icon|glyphicon|ti|pi)(?:[bsrl]|-[a-z]{1,20})?(?: \k<set>-[a-z\d-]{1,40}){1,4}$`,
    String.raw`(?:[A-Z][^\s:]{0,30} ){1,4}<[\w.+-]{1,64}@[\w.-]{1,200}>$`,
    // SQL, but not a button in capitals, such as "DELETE FROM LIBRARY".
    String.raw`(?=.*[a-z_*=;])(?:SELECT .{1,200} FROM|INSERT INTO|DELETE FROM|UPDATE \w+ SET) `,
  ].join('|')})`,
);
/** Scripts that put no spaces between words. */
const UNSPACED_SCRIPT = /[\u0E00-\u0EFF\u1000-\u109F\u1780-\u17FF\u3040-\u30FF\u3400-\u9FFF]/;
const LONGEST_EXAMINED = 300;

export function shapeOf(value: string): Shape {
  if (!hasLetters(value)) return 'data';
  const text = value.trim().slice(0, LONGEST_EXAMINED);
  if (SPACED_DATA.test(text)) return 'data';
  if (/\s/.test(text)) return isSentence(text) ? 'sentence' : 'phrase';
  // Such a sentence may well begin with an address.
  if (/[。、，！？]|[\u3041-\u3096]{2}/.test(text) && text.length > 8) return 'sentence';
  if (UNSPACED_DATA.test(text) || isDataValue(text)) return 'data';
  if (UNSPACED_SCRIPT.test(text)) return text.length > 8 ? 'sentence' : 'label';
  if (/^(?:\p{Ll}+(?:-\p{Ll}+)?|[A-Z]{4,}|Yes|No|None)$/u.test(text)) return 'word';
  return /^[\w/:+#-]*[\w+#]$/.test(text) && !/^[A-Z][a-z]*(?:[-/][A-Za-z])?[a-z-]+$/.test(text) ? 'token' : 'label';
}

/** "In progress" and "Ludwig van Beethoven" are not. */
function isSentence(text: string): boolean {
  const smallWords = text.match(/\s[^\P{L}\p{Lu}]/gu)?.length ?? 0;
  return smallWords >= (/[.!?…。]$/.test(text) ? 1 : /^\p{Ll}/u.test(text) ? 4 : 2);
}
