import { splitFormKey } from '../../../messages/bundle.js';
import { PLURAL_CATEGORIES, type PluralCategory } from '../../../messages/message.js';
import { categoriesOf } from '../../../messages/plurals.js';
import type { CatalogView } from '../../keyed-file.js';
import { pluralFormsOf } from '../../po/plural-forms.js';
import type { Notation } from './message-tree.js';

/**
 * How a file spells the keys of plural forms: i18next's `night_one`, Rails' `night.one`, or as i18next did until
 * version 21, `night` with `night_plural`, and `night_0` where a language has another number of forms than two.
 */
export type PluralStyle = 'suffix' | 'nested' | 'numbered';

export interface KeyMeaning {
  id: string;
  /** Absent for a phrase's text. */
  category?: PluralCategory;
  style?: PluralStyle;
}

const COUNT = /\{\s*\.?count\b/i;
const NESTED_FORM = new RegExp(`^(.+)\\.(${PLURAL_CATEGORIES.join('|')})$`, 's');
/** The languages whose forms i18next did not number in CLDR's order. */
const NUMBERINGS: Record<string, PluralCategory[]> = {
  lv: ['one', 'other', 'zero'],
  sl: ['other', 'one', 'two', 'few'],
  he: ['one', 'two', 'many', 'other'],
};

/** The keys of a file's plural forms, in one locale. */
export class PluralKeys {
  private readonly numbering: PluralCategory[];

  constructor(
    private readonly view: CatalogView,
    private readonly notation: Notation,
  ) {
    this.numbering = NUMBERINGS[view.locale.split('-')[0]!] ?? pluralFormsOf(view.locale).categories;
  }

  /** The catalog says which phrases are plural. Only the source locale's file is judged by its looks. */
  meaningOf(key: string, textOf: (key: string) => string | undefined): KeyMeaning {
    const { phrases, locale, sourceLocale } = this.view;
    const isPlural = (id: string, otherKey: string, looksSo: (other: string) => boolean): boolean => {
      if (phrases.get(id)) return true;
      const other = textOf(otherKey);
      return locale === sourceLocale && other !== undefined && !phrases.has(otherKey) && looksSo(other);
    };
    const hasForms = (stem: string) => (other: string) =>
      textOf(`${stem}one`) !== undefined ||
      COUNT.test(other) ||
      (textOf(`${stem}zero`) !== undefined && categoriesOf(locale).length === 1);

    const form = splitFormKey(key);
    if (form && isPlural(form.id, `${form.id}_other`, hasForms(`${form.id}_`))) return { ...form, style: 'suffix' };
    if (this.notation === 'yaml') {
      const [, id, category] = NESTED_FORM.exec(key) ?? [];
      if (id !== undefined && isPlural(id, `${id}.other`, hasForms(`${id}.`)))
        return { id, category: category as PluralCategory, style: 'nested' };
      return { id: key };
    }

    const [, stem, index] = /^(.+)_(plural|\d)$/s.exec(key) ?? [];
    const id = index === 'plural' ? stem! : key;
    if (textOf(`${id}_plural`) !== undefined && isPlural(id, `${id}_plural`, () => textOf(id) !== undefined))
      return { id, category: id === key ? 'one' : 'other', style: 'numbered' };
    const category = this.numbering[Number(index)];
    const count = this.numbering.length;
    const isWhole = (last: string): boolean =>
      count !== 2 && COUNT.test(last) && textOf(`${stem}_${count}`) === undefined;
    if (category && isPlural(stem!, `${stem}_${count - 1}`, isWhole)) return { id: stem!, category, style: 'numbered' };
    return { id: key };
  }

  /** What follows the id in a form's key. Undefined if the style has no key for that form. */
  suffixOf(category: PluralCategory, style: PluralStyle): string | undefined {
    if (style !== 'numbered') return `${style === 'suffix' ? '_' : '.'}${category}`;
    const index = this.numbering.indexOf(category);
    if (index < 0) return undefined;
    return this.numbering.length === 2 ? ['', '_plural'][index] : `_${index}`;
  }
}
