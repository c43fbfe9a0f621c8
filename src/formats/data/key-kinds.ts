import { wordSet } from '../kit/tags.js';
import { languageOfKey } from './language-keys.js';

/**
 * What a key says of its value: `prose` is for people; `code` never is; `choice` is an id or an enum, and `name`
 * somebody's own, unless it is a sentence; `pointer` is an address or a date, unless it is several words.
 */
export type KeyKind = 'prose' | 'code' | 'choice' | 'pointer' | 'name' | 'unknown';

const WORDS: [KeyKind, ReadonlySet<string>][] = [
  [
    'prose',
    wordSet(`title subtitle heading subheading headline header footer description desc summary excerpt abstract teaser
      text body content message msg label caption alt placeholder hint help tooltip tagline slogan question answer bio
      biography intro introduction note comment remark translation keyword instruction explanation subject greeting
      cta prompt quote paragraph overview detail blurb disclaimer review html markdown titre titel titulo beschreibung`),
  ],
  [
    'code',
    wordSet(`class classname css selector regex regexp pattern query sql command cmd script run expression glob font
      password pwd secret apikey srcset viewbox filename slug`),
  ],
  [
    'choice',
    wordSet(`type kind status state role mode format layout template theme variant style level priority severity
      visibility method action event operator align alignment position direction target provider platform env
      environment component widget model schema scope permission unit gender enum id uuid guid uid gid key sku
      handle code ean gtin upc isbn mpn asin barcode hash checksum sha etag token ref lang language locale currency
      timezone tz charset encoding mime mimetype version username login hostname host domain permalink identifier
      typename namespace dir rel`),
  ],
  [
    'pointer',
    wordSet(`url uri href src link path route file image img icon logo avatar thumbnail photo video email mail phone
      date time timestamp at on created updated modified source`),
  ],
  [
    'name',
    wordSet(`author brand vendor manufacturer publisher company owner assignee creator maintainer contributor by surname firstname lastname
      nickname street address user customer`),
  ],
];
const KINDS = new Map(WORDS.flatMap(([kind, words]) => [...words].map((word) => [word, kind] as const)));

/** These say nothing themselves, so the word or key before them decides: `title_field`, `id.value`. */
const EMPTY = wordSet('field value values default rendered raw list column col');
/** Their last word alone would suggest prose. */
const CODE_PAIRS = wordSet(`file-name class-name host-name key-name font-name icon-name package-name font-family
  user-agent`);
const PERSONAL = wordSet('first last middle full given family nick');

export function wordsOf(key: string): string[] {
  return key
    .slice(-100)
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .split(/\P{L}+/u)
    .filter(Boolean);
}

/** The last word of a key says what it is: `imageAlt` is prose, and `titleId` is not. */
export function kindOfKey(key: string, around: KeyKind = 'unknown'): KeyKind {
  const words = wordsOf(key);
  const isEmpty = (word: string): boolean => EMPTY.has(word) || (!KINDS.has(word) && languageOfKey(word) !== undefined);
  while (words.length > 0 && isEmpty(words.at(-1)!)) words.pop();
  const last = words.pop();
  if (last === undefined) return around;
  const owner = words.pop();
  if (CODE_PAIRS.has(`${owner}-${last}`)) return 'code';
  if (last !== 'name') return kindOfWord(last);
  if (owner === undefined) return around === 'name' ? 'name' : 'unknown';
  if (PERSONAL.has(owner)) return 'name';
  return kindOfWord(owner) === 'name' ? 'name' : 'unknown';
}

function kindOfWord(word: string): KeyKind {
  return KINDS.get(word) ?? KINDS.get(word.replace(/s$/, '')) ?? KINDS.get(word.replace(/es$/, '')) ?? 'unknown';
}
