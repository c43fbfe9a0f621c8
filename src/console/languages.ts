import { canonicalLanguage } from '../core/languages.js';
import type { Option } from './ui/controls.js';
import { nameOf } from './ui/wording.js';

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
const CANDIDATES = [
  ...LETTERS.flatMap((first) => LETTERS.map((second) => first + second)),
  ...['en-GB', 'en-US', 'es-419', 'fil', 'fr-CA', 'pt-BR', 'pt-PT', 'zh-Hans', 'zh-Hant'],
];
let known: string[] | undefined;

/** The tags to offer where no provider's list says which. */
export function anyLanguage(): string[] {
  return (known ??= CANDIDATES.filter((tag) => canonicalLanguage(tag) === tag));
}

/** For a menu. */
export function byName(languages: string[]): Option<string>[] {
  return [...new Set(languages)]
    .filter(Boolean)
    .map((tag) => [tag, nameOf(tag)] as const)
    .sort(([, one], [, other]) => one.localeCompare(other));
}
