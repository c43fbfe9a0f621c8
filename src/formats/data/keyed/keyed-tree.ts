import { generalForm, PLURAL_CATEGORIES, type PluralCategory } from '../../../messages/message.js';
import { hasIcuChoice } from '../../../messages/syntaxes.js';
import type { CatalogView, EntryChange, KeyedEntry, KeyedFormat, Update } from '../../keyed-file.js';
import type { Edit } from '../../kit/edits/edited-document.js';
import type { DataNode, Tree } from '../tree.js';
import { type Addition, Children, copyOf, insertions } from './additions.js';
import { type Leaf, MessageTree, type Notation, textOfLeaf } from './message-tree.js';
import { PluralKeys, type PluralStyle } from './plural-keys.js';
import type { NewGroup } from './spelling.js';
import { TreeEdits } from './tree-edits.js';

type Open = (text: string, locale?: string) => MessageTree;

/** The strings of one phrase in a file. */
interface Held {
  text?: Leaf;
  forms: Map<PluralCategory, Leaf>;
  style?: PluralStyle;
  first: Leaf;
  firstKey: string;
}

/** The keyed entries of a format whose files are trees of values. */
export function keyedTree(notation: Notation, scan: (source: string) => Tree): KeyedFormat {
  const open: Open = (text, locale) => new MessageTree(notation, scan, text, locale);
  return {
    open(text, locale) {
      const own = open(text, locale);
      const isIcu = own.tree.nodes.some((node) => hasIcuChoice(node.text));
      return {
        locale: own.locale,
        syntax: notation === 'json' ? undefined : isIcu ? 'icu' : 'plain',
        layout: (view) =>
          own.hasEntries(view) ? 'described' : own.top.children?.some(({ children }) => children) ? 'nested' : 'flat',
        entries: (view) => new Map([...phrasesIn(own, view)].map(([id, held]) => [id, entryOf(own, held)])),
        update(view, update) {
          const first = new TreeUpdate(open, own, view, update);
          const cleared = first.clearKeys();
          return (cleared ? new TreeUpdate(open, cleared, view, update) : first).write();
        },
      };
    },
    create({ locale, sourceLocale }, model) {
      const own = open(model ?? (notation === 'json' ? '{}\n' : `${sourceLocale}:\n`), sourceLocale);
      const { top, localeValue, tree, file } = own;
      if (localeValue) return file.with([new TreeEdits(own).set(localeValue, locale.replaceAll('-', '_'))]);
      if (!top.parent) return file.with([]);
      const like = file.text.slice(top.keyStart, top.keyEnd);
      return file.with([{ start: top.keyStart, end: top.keyEnd, text: tree.spellKey(locale, like) }]);
    },
  };
}

function phrasesIn(own: MessageTree, view: CatalogView): Map<string, Held> {
  const leaves = own.leaves(view);
  const keys = new PluralKeys(view, own.notation);
  const textOf = (key: string): string | undefined => leaves.get(key)?.node.text;
  const phrases = new Map<string, Held>();
  for (const [key, leaf] of leaves) {
    const { id, category, style } = keys.meaningOf(key, textOf);
    const held: Held = phrases.get(id) ?? { forms: new Map(), first: leaf, firstKey: key };
    phrases.set(id, held);
    if (category) held.forms.set(category, leaf);
    else held.text = leaf;
    held.style ??= style;
  }
  return phrases;
}

function leavesOf({ text, forms }: Held): Leaf[] {
  return [...(text ? [text] : []), ...forms.values()];
}

function entryOf(own: MessageTree, held: Held): KeyedEntry {
  const texts = leavesOf(held).map(textOfLeaf);
  const forms = [...held.forms]
    .map(([category, leaf]) => [category, textOfLeaf(leaf)] as const)
    .filter(([, text]) => text);
  const message = {
    text: (held.text && textOfLeaf(held.text)) || undefined,
    forms: forms.length > 0 ? Object.fromEntries(forms) : undefined,
  };
  return {
    key: held.firstKey,
    line: own.lineOf(held.first.holder),
    context: held.first.note,
    message: texts.some(Boolean) ? message : undefined,
    isPartial: texts.some(Boolean) && texts.includes(''),
  };
}

/** Strings are set and added first. What must go is removed from the result, so that no two edits meet. */
class TreeUpdate {
  private readonly present: Map<string, Held>;
  private readonly model: MessageTree | undefined;
  private readonly modelled: Map<string, Held>;
  private readonly keys: PluralKeys;
  private readonly editor: TreeEdits;
  private readonly style: PluralStyle;
  private readonly isNested: boolean;
  private readonly hasEntries: boolean;
  private readonly anyLeaf: Leaf | undefined;
  private readonly children = new Children();
  private readonly edits: Edit[] = [];
  private readonly additions: Addition[] = [];
  /** The paths of the entries that must go. */
  private readonly doomed: string[][] = [];

  constructor(
    private readonly open: Open,
    private readonly own: MessageTree,
    private readonly view: CatalogView,
    private readonly update: Update,
  ) {
    this.present = phrasesIn(own, view);
    this.model = update.model === undefined ? undefined : open(update.model, view.sourceLocale);
    this.modelled = this.model
      ? phrasesIn(this.model, { ...view, locale: view.sourceLocale })
      : new Map<string, Held>();
    this.keys = new PluralKeys(view, own.notation);
    this.editor = new TreeEdits(own);
    const known = [...this.present.values(), ...this.modelled.values()];
    this.anyLeaf = known[0]?.first;
    this.style = known.find(({ style }) => style)?.style ?? (own.notation === 'yaml' ? 'nested' : 'suffix');
    const isFlat = known.some(
      ({ first }) => /\S\.\S/.test(String(first.holder.key)) && !/\s/.test(String(first.holder.key)),
    );
    const isDeep = known.some(({ first, firstKey }) => firstKey !== first.holder.key);
    this.isNested = isDeep || (!isFlat && (update.nested === true || own.notation === 'yaml'));
    this.hasEntries = own.hasEntries(view) || (this.present.size === 0 && this.model?.hasEntries(view) === true);
  }

  /** The file without the strings that are in the way, if it has any. A key holds either one text or nested forms. */
  clearKeys(): MessageTree | undefined {
    for (const [id, change] of this.update.changes) {
      if (!change?.message) continue;
      const held = this.present.get(id);
      if (!change.message.forms) for (const leaf of this.outgoingFormsOf(id)) this.drop(leaf);
      else if (this.style === 'nested' && held?.text && !held.style) this.drop(held.text);
    }
    return this.doomed.length > 0 ? this.open(this.removeDoomed(this.own), this.view.locale) : undefined;
  }

  write(): string {
    const { own, model, update } = this;
    for (const id of new Set([...this.modelled.keys(), ...update.changes.keys()])) {
      const change = update.changes.get(id);
      if (change === undefined) continue;
      const held = this.present.get(id);
      if (change?.message) this.put(id, held, change);
      else for (const leaf of held ? leavesOf(held) : []) this.drop(leaf);
    }
    const text = own.file.with([...this.edits, ...insertions(own, this.editor, this.additions, model)]);
    return this.doomed.length > 0 ? this.removeDoomed(this.open(text, this.view.locale)) : text;
  }

  /** The nested forms of a phrase that is to be one text. Once it is no plural, a translated file has them as phrases. */
  private outgoingFormsOf(id: string): Leaf[] {
    const { own, present, update } = this;
    if (own.notation !== 'yaml') return [];
    const held = present.get(id);
    if (held) return held.style === 'nested' ? leavesOf(held) : [];
    const formIds = PLURAL_CATEGORIES.map((category) => `${id}.${category}`);
    return formIds.flatMap((formId) => (update.changes.get(formId) === null && present.get(formId)?.text) || []);
  }

  private put(id: string, held: Held | undefined, { message }: EntryChange): void {
    const { text, forms = {} } = message!;
    // A program that is moving from one style to another has both in its source's file.
    const style = held?.style ?? this.modelled.get(id)?.style ?? this.style;
    const wanted: [Leaf | undefined, string | undefined, string | undefined, PluralCategory?][] = [
      // Where forms are nested or numbered, the phrase's own key is taken.
      [held?.text, message!.forms && style !== 'suffix' ? undefined : text, ''],
    ];
    for (const category of PLURAL_CATEGORIES) {
      const suffix = this.keys.suffixOf(category, style);
      let leaf = held?.forms.get(category);
      // A file that was made from its model has the keys of the source's numbering.
      if (leaf && style === 'numbered' && leaf.holder.key !== `${stemPath(this.own, id, held!).at(-1)}${suffix}`) {
        this.drop(leaf);
        leaf = undefined;
      }
      // Without rules for its locale, Rails asks for `one` in every language.
      const standIn =
        leaf && style === 'nested' && category === 'one' && message!.forms ? generalForm(forms) : undefined;
      wanted.push([leaf, forms[category] ?? standIn, suffix, category]);
    }
    for (const [leaf, words, suffix, category] of wanted) {
      if (leaf && words === undefined) this.drop(leaf);
      else if (leaf && words !== textOfLeaf(leaf)) this.edits.push(this.editor.set(leaf.node, words!));
      else if (!leaf && words !== undefined && suffix !== undefined) this.add(id, suffix, words, held, category);
    }
  }

  private add(id: string, suffix: string, text: string, held: Held | undefined, category?: PluralCategory): void {
    const { model } = this;
    const modelled = this.modelled.get(id);
    const stem = held ? stemPath(this.own, id, held) : modelled ? stemPath(model!, id, modelled) : this.newPath(id);
    const path = suffix.startsWith('.') ? [...stem, suffix.slice(1)] : [...stem.slice(0, -1), stem.at(-1)! + suffix];
    const sample = modelled && ((category && modelled.forms.get(category)) ?? modelled.first);
    let value: Addition['value'] = { text, like: held ? [this.own, held.first.node] : sample && [model!, sample.node] };
    if (this.hasEntries) {
      // An extension's message needs its `placeholders` in every locale.
      const isModelled = sample !== undefined && sample.holder !== sample.node;
      const like = isModelled ? sample : this.anyLeaf!;
      const entry = isModelled ? (copyOf(model!, sample.holder) as NewGroup) : { isList: false, items: new Map() };
      entry.items.set(String(like.node.key), value);
      value = entry;
    }
    const later = PLURAL_CATEGORIES.slice(category ? PLURAL_CATEGORIES.indexOf(category) : 0);
    const next = later.map((each) => held?.forms.get(each)).find(Boolean);
    const neighbour =
      next ?? (held && [...held.forms.values()].at(-1)) ?? (suffix.startsWith('.') ? undefined : held?.text);
    this.additions.push({ path, value, beside: neighbour && { node: neighbour.holder, isBefore: next !== undefined } });
  }

  /** A key that is a sentence, or that runs through another phrase's, stays whole: i18next finds it either way. */
  private newPath(id: string): string[] {
    if (!this.isNested || this.hasEntries || !/^[^\s.]+(?:\.[^\s.]+){1,30}$/.test(id)) return [id];
    const steps = id.split('.');
    let node: DataNode | undefined = this.own.top;
    for (let depth = 1; depth < steps.length; depth++) {
      node = this.children.of(node).get(steps[depth - 1]!);
      const isTaken = this.view.phrases.has(steps.slice(0, depth).join('.')) || node?.kind === 'string';
      if (isTaken) return [...steps.slice(0, depth - 1), steps.slice(depth - 1).join('.')];
    }
    return steps;
  }

  private drop({ holder }: Leaf): void {
    this.doomed.push(pathOf(this.own, holder));
  }

  private removeDoomed(after: MessageTree): string {
    const children = new Children();
    const byParent = new Map<DataNode, Set<DataNode>>();
    const doom = (node: DataNode): void => {
      const parent = node.parent!;
      const doomed = (byParent.get(parent) ?? new Set<DataNode>()).add(node);
      const described = after.metadataOf(node);
      byParent.set(parent, described ? doomed.add(described) : doomed);
      if (parent !== after.top && doomed.size === parent.children!.length) doom(parent);
    };
    for (const path of this.doomed) doom(path.reduce((node, key) => children.of(node).get(key)!, after.top));
    // An earlier entry with the same key would take the place of one that goes.
    for (const [parent, doomed] of byParent) {
      const keys = new Set([...doomed].map(({ key }) => key));
      for (const child of parent.children!) if (keys.has(child.key)) doomed.add(child);
    }
    for (const [parent, doomed] of byParent)
      if (parent.kind === 'list') byParent.set(parent, removableItems(parent, doomed));
    const editor = new TreeEdits(after);
    const edits = [...byParent].flatMap(([parent, doomed]) => {
      return isWithinRemoved(parent) ? [] : editor.remove(parent, doomed);
    });
    return after.file.with(edits);

    function isWithinRemoved(node: DataNode): boolean {
      const { parent } = node;
      return parent !== undefined && (byParent.get(parent)?.has(node) === true || isWithinRemoved(parent));
    }
  }
}

/** Only those at the end: without any other, the later items would take new keys. */
function removableItems({ children }: DataNode, doomed: ReadonlySet<DataNode>): Set<DataNode> {
  return new Set(children!.slice(children!.findLastIndex((item) => !doomed.has(item)) + 1));
}

function pathOf({ top }: MessageTree, node: DataNode): string[] {
  const path: string[] = [];
  for (let at = node; at !== top; at = at.parent!) path.unshift(String(at.key));
  return path;
}

/** The path that a phrase would have in a file if it had no plural forms. */
function stemPath(own: MessageTree, id: string, { first, firstKey }: Held): string[] {
  const path = pathOf(own, first.holder);
  const suffix = firstKey.slice(id.length);
  const last = path.pop()!;
  return suffix === `.${last}` ? path : [...path, last.slice(0, last.length - suffix.length)];
}
