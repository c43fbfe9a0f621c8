import type { MarkedText } from '../../core/marks.js';
import {
  type Forms,
  MessageError,
  PLURAL_CATEGORIES,
  type PluralCategory,
  pluralTypeOf,
} from '../../messages/message.js';
import type { MarkupReading } from '../kit/markup-reading.js';
import type { Rewrite } from '../kit/splices.js';
import { type MessageReading, readMessage } from '../kit/values/read-message.js';
import type { DataNode, Tree } from './tree.js';

const FORM_KEY = new RegExp(`^(?:(.*)_)?(${PLURAL_CATEGORIES.join('|')})$`, 's');
const CATEGORY_IN_KEY = new RegExp(`(?:${PLURAL_CATEGORIES.join('|')})(?=["']?$)`);
const COUNT = /\{\s?[-.]?\s?count\b|%d/i;

interface Form {
  category: PluralCategory;
  node: DataNode;
  /** The entry after it in its map. */
  next: DataNode | undefined;
}

/** The entries of one map that are a phrase's plural forms: i18next's `item_one`, or Rails' `one`. */
export interface PluralGroup {
  stem: string;
  forms: Form[];
}

/** Outside a locale file, only forms that print their count are known for a plural. */
export function findPluralGroups(map: DataNode, source: string, isLocaleFile: boolean): PluralGroup[] {
  const byStem = new Map<string, Form[]>();
  map.children!.forEach((node, index, siblings) => {
    const [, stem = '', category] = FORM_KEY.exec(String(node.key)) ?? [];
    if (!category) return;
    if (!byStem.has(stem)) byStem.set(stem, []);
    byStem.get(stem)!.push({ category: category as PluralCategory, node, next: siblings[index + 1] });
  });
  // An anchor or a tag could not be copied to a new entry.
  const isSimple = ({ node }: Form): boolean =>
    node.kind === 'string' &&
    node.text.trim() !== '' &&
    /^\s*:\s*$/.test(source.slice(node.keyEnd, node.start)) &&
    CATEGORY_IN_KEY.test(source.slice(node.keyStart, node.keyEnd));
  return [...byStem]
    .map(([stem, forms]) => ({ stem, forms }))
    .filter(({ forms }) => forms.every(isSimple) && isPlural(forms, isLocaleFile));
}

/** `step_one`, `step_two` and `reason_other` are not. */
function isPlural(forms: readonly Form[], isLocaleFile: boolean): boolean {
  const categories = new Set(forms.map(({ category }) => category));
  if (!categories.has('other') || categories.size < forms.length) return false;
  return (
    forms.some(({ node }) => COUNT.test(node.text)) || (isLocaleFile && categories.has('one') && !categories.has('two'))
  );
}

/** Writes the target's forms in place of the source's. False if they are no valid message. */
export function readPluralGroup(
  reading: MarkupReading,
  tree: Tree,
  { stem, forms }: PluralGroup,
  from = 'en',
): boolean {
  const source: Forms = Object.fromEntries(forms.map(({ category, node }) => [category, node.text]));
  const syntax = forms.some(({ node }) => /\{\{(?!\s?\.)|\$t\(/.test(node.text)) ? 'i18next' : 'plain';
  const direction = { syntax, pluralType: pluralTypeOf(stem), from, to: reading.askTarget() ?? from } as const;
  let message: MessageReading;
  try {
    message = readMessage({ forms: source }, direction, reading.options);
  } catch (error) {
    if (!(error instanceof MessageError)) throw error;
    reading.withhold('plural_forms_kept', forms[0]!.node.start);
    return false;
  }
  let last: { key: string; forms: Forms } | undefined;
  const formsFrom = (translations: readonly MarkedText[]): Forms => {
    const key = translations.join('\n');
    if (last?.key !== key) last = { key, forms: message.write(translations).forms! };
    return last.forms;
  };

  const general = forms.find(({ category }) => category === 'other')!.node;
  let first: Rewrite | undefined;
  for (const form of forms) {
    const entry = new Entry(reading.source, tree, form, form.node.start < general.start);
    const added = newFormsBefore(form.category, source);
    const rewrite: Rewrite = {
      start: form.node.keyStart,
      end: entry.end,
      write: (_target, translations) => entry.write(formsFrom(translations), added),
      ...(first ? { sharesWith: first } : { segments: message.segments }),
    };
    first ??= rewrite;
    reading.addRewrite(rewrite);
  }
  return true;
}

/** The categories that the source lacks, between this one and the one before it in CLDR's order. */
function newFormsBefore(category: PluralCategory, source: Forms): PluralCategory[] {
  const earlier = PLURAL_CATEGORIES.slice(0, PLURAL_CATEGORIES.indexOf(category));
  return earlier.slice(earlier.findLastIndex((each) => each in source) + 1);
}

/** One entry of the source, which becomes none, one or several. It holds no node, so that the tree can be freed. */
class Entry {
  readonly end: number;
  private readonly category: PluralCategory;
  private readonly text: string;
  private readonly key: string;
  private readonly colon: string;
  private readonly value: string;
  private readonly spell: (text: string) => string;
  private readonly separator: string;
  /** What follows up to the next key, if the entry can be removed with it. */
  private readonly gap: string = '';

  constructor(source: string, tree: Tree, { category, node, next }: Form, isRemovable: boolean) {
    const { keyStart, keyEnd, start, end } = node;
    const { content, syntax, finish = (written) => written } = tree.spell(node);
    this.category = category;
    this.text = node.text;
    this.key = source.slice(keyStart, keyEnd);
    this.colon = source.slice(keyEnd, start);
    this.value = source.slice(start, end);
    // A block's last line break is outside its content.
    const isBlock = /[|>]/.test(source[start]!);
    this.spell = (text) =>
      finish(
        source.slice(start, content[0]) + syntax.escape(isBlock ? text.trim() : text) + source.slice(content[1], end),
      );
    const hasCommas = tree.hasCommas(node.parent!);
    this.separator = separatorBefore(source, keyStart, hasCommas);
    const gap = isRemovable ? source.slice(end, next!.keyStart) : '';
    if (!hasCommas || /^\s*,/.test(gap)) this.gap = gap;
    this.end = end + this.gap.length;
  }

  write(forms: Forms, added: readonly PluralCategory[]): string {
    const entries = added
      .filter((category) => category in forms)
      .map((category) => this.entry(category, forms[category]!));
    const own = forms[this.category] ?? (this.gap ? undefined : forms.other);
    if (own !== undefined) entries.push(this.entry(this.category, own));
    // Comments outlast their entry.
    return entries.length > 0 ? entries.join(this.separator) + this.gap : this.gap.replace(/^\s*,?\s*/, '');
  }

  private entry(category: PluralCategory, text: string): string {
    return (
      this.key.replace(CATEGORY_IN_KEY, category) + this.colon + (text === this.text ? this.value : this.spell(text))
    );
  }
}

function separatorBefore(source: string, keyStart: number, hasCommas: boolean): string {
  let start = keyStart;
  while (start > 0 && (hasCommas ? /[ \t]/.test(source[start - 1]!) : source[start - 1] !== '\n')) start--;
  const indent = source.slice(start, keyStart);
  const lineEnd = source[start - 2] === '\r' || (start === 0 && /^.*\r/.test(source)) ? '\r\n' : '\n';
  if (!hasCommas) return lineEnd + ' '.repeat(indent.length);
  return `,${source[start - 1] === '\n' ? lineEnd : ''}${indent}`;
}
