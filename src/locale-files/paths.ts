import { GatewayError } from '../core/errors.js';
import { canonicalLanguage } from '../core/languages.js';
import { isAlsoWord, languageOfKey } from '../formats/data/language-keys.js';
import type { FileKind } from '../messages/files/locale-file.js';

const SUBTAGS = String.raw`(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?`;
/** Most three-letter words are the code of some language: `app`, `new`, `nav`. */
const SURE_LOCALE = new RegExp(`^(?:[a-z]{2}|fil|yue|ckb|ast|haw|ceb|kab)${SUBTAGS}$`, 'i');
const RARE_LOCALE = new RegExp(`^[a-z]{3}${SUBTAGS}$`, 'i');
const SUFFIX = /_([a-z]{2,3}(?:_[A-Z][a-z]{3})?(?:_(?:[A-Z]{2}|\d{3}))?)$/;
const KINDS: Record<string, FileKind> = {
  json: 'json',
  jsonc: 'json',
  arb: 'arb',
  po: 'po',
  pot: 'po',
  xlf: 'xliff',
  xliff: 'xliff',
  yml: 'yaml',
  yaml: 'yaml',
};

export function kindInPath(path: string): FileKind | undefined {
  const extension = /\.(\w+)$/.exec(path)?.[1]!.toLowerCase() ?? '';
  return Object.hasOwn(KINDS, extension) ? KINDS[extension] : undefined;
}

/** It is hidden, and has no extension that a program's loader or a pattern such as `*.json` would take. */
export function originsNameOf(fileName: string): string {
  return `.transplice-${fileName}.origins`;
}

/** A name within a path, as it is spelled there, and the locale that it stands for. */
export interface PathLocale {
  spelling: string;
  locale: string;
  /** False for a rare language's code, which may as well be a word. */
  isSure: boolean;
}

/** As in `es.json`, `messages.es.json`, `app_es.arb`, `es/translation.json` and `es/LC_MESSAGES/app.po`. */
export function localeInPath(path: string): PathLocale | undefined {
  if (/\.pot$/i.test(path)) return undefined;
  const steps = path.split(/[\\/]/);
  const stem = steps.pop()!.replace(/\.\w+$/, '');
  const names = [...stem.split('.'), steps.at(steps.at(-1) === 'LC_MESSAGES' ? -2 : -1) ?? ''];
  const suffix = SUFFIX.exec(stem)?.[1];
  // `app_es` would pass for a language and a region.
  const hasSuffix = suffix && languageOfKey(suffix) && (!isAlsoWord(suffix) || /\.arb$/i.test(path));
  const found = (spellings: string[], isSure: boolean): PathLocale[] =>
    spellings.flatMap((spelling) => {
      const locale = canonicalLanguage(spelling);
      return locale && (isSure || isLanguage(spelling)) ? { spelling, locale, isSure } : [];
    });
  const [sure, ...others] = found(
    names.filter((name) => SURE_LOCALE.test(name)),
    true,
  );
  const other = others.find(({ locale }) => locale !== sure!.locale);
  if (other) {
    const message = `Its path could mean "${sure!.locale}" or "${other.locale}". Say which with "locale".`;
    throw new GatewayError('invalid_request', message, { field: 'locale' });
  }
  return (
    sure ??
    (hasSuffix
      ? found([suffix], true)
      : found(
          names.filter((name) => RARE_LOCALE.test(name)),
          false,
        ))[0]
  );
}

/** `nav` and `per` are other names for `nv` and `fa`, which nobody would give a file. */
function isLanguage(spelling: string): boolean {
  const code = spelling.slice(0, 3).toLowerCase();
  return (
    canonicalLanguage(code) === code &&
    new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(code) !== undefined
  );
}
