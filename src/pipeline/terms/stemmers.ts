import { createRequire } from 'node:module';

export type Stem = (word: string) => string;

/** By language, a file among natural's stemmers. The package's main module would load 200 others. */
const FILES = new Map(
  Object.entries({
    de: 'porter_stemmer_de',
    en: 'porter_stemmer',
    es: 'porter_stemmer_es',
    fr: 'porter_stemmer_fr',
    it: 'porter_stemmer_it',
    nb: 'porter_stemmer_no',
    nl: 'porter_stemmer_nl',
    no: 'porter_stemmer_no',
    pt: 'porter_stemmer_pt',
    ru: 'porter_stemmer_ru',
    sv: 'porter_stemmer_sv',
    uk: 'porter_stemmer_uk',
  }),
);

const load = createRequire(import.meta.url);

/** Undefined for a language that natural cannot stem. A stemmer is loaded when it is first given a word. */
export function stemmerFor(tag: string | undefined): Stem | undefined {
  const file = FILES.get(tag?.split('-')[0] ?? '');
  if (!file) return undefined;
  let stemmer: { stem: Stem } | undefined;
  return (word) => {
    stemmer ??= load(`natural/lib/natural/stemmers/${file}.js`) as { stem: Stem };
    return stemmer.stem(word.normalize().toLowerCase());
  };
}
