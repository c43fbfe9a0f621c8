import { canonicalLanguage } from '../../../core/languages.js';
import { quoted } from '../../../core/quoted.js';
import { fileError } from '../../../messages/files/locale-file.js';
import type { CatalogView } from '../../keyed-file.js';
import { SourceFile } from '../../kit/edits/edited-document.js';
import { isAlsoWord, languageOfKey } from '../language-keys.js';
import { ABOUT_FILE, areEntries, MESSAGE_KEYS, NOTE_KEYS, RAILS_SETTING } from '../locale-file.js';
import { childOf, type DataNode, type Tree } from '../tree.js';

const MAX_DEPTH = 32;
const MAX_TEXTS = 500_000;
/** Each key repeats those around it, so keys can come to far more than their file. */
const MAX_KEY_GROWTH = 20;
const FREE_KEY_LENGTH = 1_000_000;
const MAX_KEY_TOTAL = 100_000_000;

export type Notation = 'json' | 'yaml';

/** One string of a locale file. */
export interface Leaf {
  /** A string, or a null that waits for one. */
  node: DataNode;
  /** What its key names: the node itself, or the map that holds it beside its description. */
  holder: DataNode;
  note?: string;
}

/** A JSON or YAML locale file, as strings under dotted keys. */
export class MessageTree {
  readonly file: SourceFile;
  readonly tree: Tree;
  /** What holds the messages: the document, or the map under the locale's key, as in Rails. */
  readonly top: DataNode;
  /** ARB's `@@locale`. */
  readonly localeValue: DataNode | undefined;
  readonly locale: string | undefined;
  private readonly metadata: Map<string | number, DataNode>;

  constructor(
    readonly notation: Notation,
    scan: (source: string) => Tree,
    text: string,
    expectedLocale?: string,
  ) {
    this.file = new SourceFile(text);
    this.tree = scan(this.file.text);
    const [root, second] = this.tree.nodes.filter(({ parent }) => !parent);
    if (!root || !(root.kind === 'map' || (notation === 'yaml' && isNull(root))))
      throw fileError(root ? this.lineOf(root) : 1, 'expected an object of texts, as {"id": "text"}');
    if (second) throw fileError(this.lineOf(second), 'a second document begins here, and a locale file has one');
    const entries = root.children ?? [];
    this.top = (notation === 'yaml' && findLocaleRoot(entries, expectedLocale)) || root;
    const marked = entries.filter(({ key, kind }) => String(key).startsWith(kind === 'map' ? '@' : '@@'));
    this.metadata = new Map(marked.map((node) => [String(node.key).slice(1), node]));
    this.localeValue = this.metadata.get('@locale');
    this.locale = canonicalLanguage(this.top === root ? (this.localeValue?.text ?? '') : String(this.top.key));
  }

  lineOf({ keyStart, start }: DataNode): number {
    return this.file.placeAt(keyStart < 0 ? start : keyStart).line;
  }

  /** ARB describes `title` under `@title`. */
  metadataOf(node: DataNode): DataNode | undefined {
    return node.parent === this.top ? this.metadata.get(node.key) : undefined;
  }

  hasEntries({ phrases }: CatalogView): boolean {
    const entries = this.top.children ?? [];
    // A catalog that has `error.message` takes it for a phrase in a group.
    const isGroup = ({ key }: DataNode): boolean => phrases.has(`${key}.message`);
    return areEntries(entries) && !entries.some(isGroup);
  }

  /** In the file's order. Numbers, settings and descriptions are none. */
  leaves(view: CatalogView): Map<string, Leaf> {
    const { top, metadata } = this;
    const leaves = new Map<string, Leaf>();
    const hasEntries = this.hasEntries(view);
    let lengthLeft = Math.min(MAX_KEY_TOTAL, FREE_KEY_LENGTH + MAX_KEY_GROWTH * this.file.text.length);
    const add = (key: string, node: DataNode, holder: DataNode, described: DataNode | undefined): void => {
      const earlier = leaves.get(key);
      if (earlier && earlier.node.text !== node.text)
        throw fileError(this.lineOf(holder), `${quoted(key)} has another text on line ${this.lineOf(earlier.holder)}`);
      if (leaves.size === MAX_TEXTS)
        throw fileError(
          this.lineOf(holder),
          `the file has more than ${MAX_TEXTS} texts. Split it into several catalogs`,
        );
      const note =
        described && NOTE_KEYS.map((name) => childOf(described, name)).find((each) => each?.kind === 'string');
      leaves.set(key, { node, holder, note: note?.text });
    };
    const visit = (node: DataNode, key: string, depth: number): void => {
      lengthLeft -= key.length;
      if (lengthLeft < 0)
        throw fileError(this.lineOf(node), 'the ids, with the keys around them, are too long. Shorten the outer keys');
      if (depth > MAX_DEPTH) throw fileError(this.lineOf(node), `the file nests more than ${MAX_DEPTH} deep`);
      if (top.parent && RAILS_SETTING.test(key)) return;
      if (hasEntries) add(key, messageIn(node), node, node);
      else if (node.children) for (const child of effective(node)) visit(child, `${key}.${child.key}`, depth + 1);
      else if (node.kind === 'string' || (isNull(node) && node.parent!.kind === 'map'))
        add(key, node, node, this.metadataOf(node));
    };
    for (const node of effective(top)) {
      const key = String(node.key);
      if (!ABOUT_FILE.has(key) && !(key.startsWith('@') && metadata.has(key.slice(1)))) visit(node, key, 1);
    }
    return leaves;
  }
}

/** An alias has no `text` either, but it has a length. */
export function isNull({ kind, text, start, end }: DataNode): boolean {
  return kind === 'other' && (start === end || text === '~' || text === 'null');
}

export function textOfLeaf({ node }: Leaf): string {
  return node.kind === 'string' ? node.text : '';
}

/** Of entries with one key, programs read the last. */
function effective({ children = [] }: DataNode): Iterable<DataNode> {
  return new Map(children.map((child) => [child.key, child])).values();
}

function messageIn(entry: DataNode): DataNode {
  return entry.children!.find(({ key, kind }) => kind === 'string' && MESSAGE_KEYS.includes(String(key)))!;
}

function findLocaleRoot(entries: readonly DataNode[], expected: string | undefined): DataNode | undefined {
  const isLocale = ({ key }: DataNode): boolean =>
    canonicalLanguage(String(key)) === expected && expected !== undefined;
  const isLanguage = (node: DataNode): boolean => isLocale(node) || languageOfKey(String(node.key)) !== undefined;
  if (!entries.every((node) => (node.kind === 'map' || isNull(node)) && isLanguage(node))) return undefined;
  const only = entries.length === 1 && !(expected && isAlsoWord(String(entries[0]!.key))) ? entries[0] : undefined;
  return entries.find(isLocale) ?? only;
}
