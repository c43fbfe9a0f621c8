import type { Span } from '../kit/embedding.js';
import { checkValueCount } from '../kit/limits.js';
import type { Envelope } from '../kit/splices.js';
import type { Syntax } from '../kit/syntax.js';

/** How one string is written in its file. */
export interface Spelling {
  /** Without its quotes or header. */
  content: Span;
  syntax: Syntax;
  /** Given the whole value, from its `start` to its `end`, once it has changed. */
  finish?: Envelope['finish'];
}

/** A value of a JSON or YAML file. */
export interface DataNode {
  kind: 'map' | 'list' | 'string' | 'other';
  parent: DataNode | undefined;
  /** Its key in a map, or its index in a list. */
  key: string | number;
  /** With the key's quotes. Both are -1 outside a map. */
  keyStart: number;
  keyEnd: number;
  start: number;
  /** That of a YAML block may take in the comments and blank lines after it. */
  end: number;
  /** A string's characters, or how another scalar is written. */
  text: string;
  children: DataNode[] | undefined;
  comment: string | undefined;
}

/** A file as its format's scanner gives it. */
export interface Tree {
  /** In the order of the source, so each follows its parent, and no walk needs recursion. */
  nodes: DataNode[];
  spell(node: DataNode): Spelling;
  /** Whether commas part the entries of a map, rather than lines. */
  hasCommas(map: DataNode): boolean;
  /** A new key, written as `like` is if that is safe. */
  spellKey: (key: string, like: string) => string;
}

export type Key = Pick<DataNode, 'key' | 'keyStart' | 'keyEnd'>;

export function indexKey(index: number): Key {
  return { key: index, keyStart: -1, keyEnd: -1 };
}

export function addNode(
  nodes: DataNode[],
  parent: DataNode | undefined,
  { key, keyStart, keyEnd }: Key,
  kind: DataNode['kind'],
  [start, end]: Span,
  text = '',
): DataNode {
  const children = kind === 'map' || kind === 'list' ? [] : undefined;
  const node: DataNode = { kind, parent, key, keyStart, keyEnd, start, end, text, children, comment: undefined };
  checkValueCount(nodes.push(node));
  parent?.children!.push(node);
  return node;
}

export function childOf(map: DataNode, key: string): DataNode | undefined {
  return map.children?.find((child) => child.key === key);
}

const MAX_PATH_KEYS = 32;
const MAX_KEY_LENGTH = 200;

/** Keys joined by dots. A very long path loses its beginning, or paths would outgrow their file. */
export function pathOf<Step extends { key: string | number; parent: Step | undefined }>(
  step: Step,
  top?: Step,
): string {
  const keys: string[] = [];
  for (let at = step; at.parent && at !== top; at = at.parent) {
    if (keys.length === MAX_PATH_KEYS) return `**.${keys.reverse().join('.')}`;
    keys.push(String(at.key).slice(0, MAX_KEY_LENGTH).toWellFormed());
  }
  return keys.reverse().join('.');
}
