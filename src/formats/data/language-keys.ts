import { wordSet } from '../kit/tags.js';

const TAG = /^([a-z]{2}|fil|ckb|yue|haw|kab|ast)(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?$/;
/** Languages, but far more often words. */
const WORDS = wordSet(
  'id no to is it or as be my so am an hr os in do io ts mo co na pa ps ss st ty kw li oc ch lb kg',
);
const names = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
const known = new Map<string, boolean>();

/** The language, without its region, that a key such as `en`, `pt-BR` or `zh_Hant` may stand for. */
export function languageOfKey(key: string): string | undefined {
  const language = TAG.exec(key)?.[1];
  if (language === undefined) return undefined;
  if (!known.has(language)) known.set(language, names.of(language) !== undefined);
  return known.get(language) ? language : undefined;
}

/** Whether a language's code is far more often a word, as `id` and `no` are. */
export function isAlsoWord(code: string): boolean {
  return WORDS.has(code);
}

/** The language in a name such as `en.json`, `devise.pt-BR.yml` or `app_de.arb`. */
export function languageOfFile(filename = ''): string | undefined {
  const { language, stem } = splitLanguage(filename.replace(/\.\w+$/, '')) ?? {};
  return language && stem && WORDS.has(language) && !stem.endsWith('.') ? undefined : language;
}

/** `Description_FR` and `title (de)` are a stem and a language, and so is `en` alone. */
function splitLanguage(key: string): { stem: string; language: string } | undefined {
  const whole = languageOfKey(key) ?? languageOfKey(key.toLowerCase());
  if (whole) return { stem: '', language: whole };
  const [, stem, tag] = /^(.{1,100}?[-_. ([])([A-Za-z]{2}(?:[-_][A-Za-z]{2,4})?)[)\]]?$/.exec(key) ?? [];
  const language = tag && (languageOfKey(tag) ?? languageOfKey(tag.toLowerCase()));
  return language ? { stem: stem!, language } : undefined;
}

/** Of keys that give one thing in several languages, those that are not in the source's. */
export function keysInOtherLanguages(keys: readonly string[], from = 'en'): Set<string> {
  const source = from.split('-')[0];
  const split = keys.flatMap((key) => {
    const parts = splitLanguage(key);
    return parts && parts.language !== 'id' ? { key, ...parts } : [];
  });
  const stems = new Set(split.filter(({ language }) => language === source).map(({ stem }) => stem));
  return new Set(split.filter(({ stem, language }) => stems.has(stem) && language !== source).map(({ key }) => key));
}
