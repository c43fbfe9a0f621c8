import type { PluralType } from './message.js';

/** Whatever stays as it is: a value, a nested phrase or a tag. */
export interface Placeholder {
  kind: 'value' | 'open' | 'close';
  /** As written. */
  raw: string;
  /** Equal for spellings that mean the same, such as `#` and `{n, number}`. */
  key: string;
  /** The variable, if this prints it as it is. */
  name?: string;
  /** Set for ICU's `#`, which belongs to the plural around it. */
  pound?: { type: PluralType; offset: number };
  /** It has no name or number, so only its place among its kind says what it stands for. */
  ordered?: boolean;
  /** The placeholders in a tag's attributes. */
  holds?: Placeholder[];
}

/** A plural, an ordinal or a select. */
export interface Choice {
  kind: 'choice';
  type: PluralType | 'select';
  name: string;
  offset: number;
  /** By category, by `=N` or by a select's value. There is always an `other`. */
  branches: Map<string, Node[]>;
  /** The branches are a phrase's plural forms, each a text of its own. */
  ofForms?: boolean;
}

/** Text is held unescaped. The two tags of a pair are siblings of their content. */
export type Node = string | Placeholder | Choice;

export function isChoice(node: Node): node is Choice {
  return typeof node !== 'string' && node.kind === 'choice';
}

export function isPlaceholder(node: Node): node is Placeholder {
  return typeof node !== 'string' && node.kind !== 'choice';
}

/** Every node, those within branches too. */
export function descendants(nodes: readonly Node[]): Node[] {
  const all: Node[] = [];
  const add = (node: Node): void => {
    all.push(node);
    if (isChoice(node)) for (const branch of node.branches.values()) branch.forEach(add);
  };
  nodes.forEach(add);
  return all;
}

/** Whether a node prints the number that a plural counts. */
export function isCountOf(choice: Choice, node: Node): node is Placeholder {
  if (!isPlaceholder(node) || node.name !== choice.name) return false;
  const { type = choice.type, offset = 0 } = node.pound ?? {};
  return type === choice.type && offset === choice.offset;
}

export function showsCount(choice: Choice, nodes: readonly Node[]): boolean {
  return descendants(nodes).some((node) => isCountOf(choice, node));
}

export function joinTexts(nodes: readonly Node[]): Node[] {
  const joined: Node[] = [];
  for (const node of nodes) {
    const last = joined.at(-1);
    if (typeof node === 'string' && typeof last === 'string') joined[joined.length - 1] = last + node;
    else if (node !== '') joined.push(node);
  }
  return joined;
}

/** The text, with each match of a global pattern replaced by the node that `read` makes of it. */
export function splitText<Made>(
  text: string,
  pattern: RegExp,
  read: (match: RegExpExecArray) => Made,
): (string | Made)[] {
  const nodes: (string | Made)[] = [];
  let position = 0;
  for (const match of text.matchAll(pattern)) {
    nodes.push(text.slice(position, match.index), read(match));
    position = match.index + match[0].length;
  }
  return [...nodes, text.slice(position)].filter((node) => node !== '');
}
