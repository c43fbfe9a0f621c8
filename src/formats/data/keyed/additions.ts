import { predecessors } from '../../keyed-file.js';
import type { Edit } from '../../kit/edits/edited-document.js';
import { countBelow } from '../../kit/places.js';
import type { DataNode } from '../tree.js';
import { isNull, type MessageTree } from './message-tree.js';
import type { NewGroup, NewValue } from './spelling.js';
import type { TreeEdits } from './tree-edits.js';

/** A string for which a file has no entry yet. */
export interface Addition {
  /** From the map that holds the messages. */
  path: string[];
  value: NewValue;
  /** The entry that it goes beside, if it is a further form of a plural that the file has. */
  beside?: { node: DataNode; isBefore: boolean };
}

/** Finds a map's entries by key, without searching it each time. */
export class Children {
  private readonly known = new Map<DataNode, Map<string, DataNode>>();

  of(node: DataNode | undefined): ReadonlyMap<string, DataNode> {
    if (!node?.children) return new Map();
    if (!this.known.has(node)) this.known.set(node, new Map(node.children.map((child) => [String(child.key), child])));
    return this.known.get(node)!;
  }
}

/** A node of the model with all that is in it. */
export function copyOf(model: MessageTree, node: DataNode): NewValue {
  if (node.kind === 'string') return { text: node.text, like: [model, node] };
  if (!node.children) return { raw: model.file.text.slice(node.start, node.end) };
  return {
    isList: node.kind === 'list',
    items: new Map(node.children.map((child) => [String(child.key), copyOf(model, child)])),
  };
}

interface Pending extends NewGroup {
  /** The same map in the model. */
  modelled: DataNode | undefined;
  besides: Map<string, Addition['beside']>;
}

/** Puts each addition where the model has it. The order of those that the model lacks is kept. */
export function insertions(
  own: MessageTree,
  edits: TreeEdits,
  additions: readonly Addition[],
  model: MessageTree | undefined,
): Edit[] {
  const children = new Children();
  const pending = new Map<DataNode, Pending>();
  /** The groups that neither file has, and which may turn out to be lists. */
  const invented: NewGroup[] = [];

  for (const { path, value, beside } of additions) {
    let [parent, modelled, depth] = [own.top, model?.top, 0];
    for (; depth < path.length && children.of(parent).has(path[depth]!); depth++) {
      parent = children.of(parent).get(path[depth]!)!;
      modelled = children.of(modelled).get(path[depth]!);
    }
    // A string, a number or an alias stands where this would need a map.
    if (depth === path.length || !(parent.children ?? isNull(parent))) continue;
    const isList = parent.children ? parent.kind === 'list' : modelled?.kind === 'list';
    if (!pending.has(parent)) pending.set(parent, { isList, items: new Map(), modelled, besides: new Map() });
    let group: NewGroup | undefined = pending.get(parent);
    pending.get(parent)!.besides.set(path[depth]!, beside);
    for (const key of path.slice(depth, -1)) {
      modelled = children.of(modelled).get(key);
      if (group && !group.items.has(key)) {
        // An item's place says which it is, so a list comes whole.
        const isWhole = modelled && (group.isList || modelled.kind === 'list');
        const made = isWhole ? copyOf(model!, modelled!) : { isList: false, items: new Map() };
        group.items.set(key, made);
        if (!modelled) invented.push(made as NewGroup);
      }
      const inner: NewValue | undefined = group?.items.get(key);
      group = inner && 'items' in inner ? inner : undefined;
    }
    group?.items.set(path.at(-1)!, value);
  }
  for (const group of invented) {
    const isNumbered = [...Array(group.items.size).keys()].every((index) => group.items.has(String(index)));
    if (isNumbered)
      Object.assign(group, {
        isList: true,
        items: new Map([...group.items].sort(([one], [other]) => Number(one) - Number(other))),
      });
  }

  const placed = [...pending].flatMap(([parent, group]) => {
    const places = group.isList ? placeItems(parent, group, model) : placeEntries(own, parent, group, children);
    return [...places].map(([after, entries]) => ({ parent, after, entries }));
  });
  // Where a map and its last entry end together, what goes into the inner one comes first.
  placed.sort((one, other) => other.parent.start - one.parent.start);
  return placed.flatMap(({ parent, after, entries }) => edits.insert(parent, after, entries));
}

type Places = Map<DataNode | undefined, NewGroup['items']>;

/** A list grows at its end, and the model fills any gap. */
function placeItems(list: DataNode, { items, modelled }: Pending, model: MessageTree | undefined): Places {
  const last = list.children?.at(-1);
  const added: NewGroup['items'] = new Map();
  for (let index = last ? Number(last.key) + 1 : 0, left = items.size; left > 0; index++) {
    const item = items.get(String(index));
    const standIn = modelled?.children?.[index];
    if (!item && !standIn) break;
    added.set(String(index), item ?? copyOf(model!, standIn!));
    if (item) left--;
  }
  return new Map(added.size > 0 ? [[last, added]] : []);
}

function placeEntries(
  own: MessageTree,
  map: DataNode,
  { items, modelled, besides }: Pending,
  children: Children,
): Places {
  const present = children.of(map);
  const siblings = map.children ?? [];
  const before = predecessors(children.of(modelled).keys(), present);
  const stems = new Map([...before].map(([key, previous]) => [stemOf(key), previous]));
  const isSorted =
    siblings.length > 1 &&
    siblings.every(({ key }, index) => index === 0 || String(siblings[index - 1]!.key) < String(key));
  const indexes = new Map(siblings.map((node, index) => [node, index]));
  const places: Places = new Map();
  for (const [key, value] of items) {
    const beside = besides.get(key);
    let after = siblings.at(-1);
    if (beside) after = beside.isBefore ? siblings[indexes.get(beside.node)! - 1] : beside.node;
    else if (before.has(key) || stems.has(stemOf(key)))
      after = present.get((before.has(key) ? before.get(key) : stems.get(stemOf(key)))!);
    else if (isSorted)
      after = siblings[countBelow(1, siblings.length, (index) => Number(String(siblings[index]!.key) > key)) - 1];
    // ARB's own entries stay first, and a description stays with its message.
    if (!after && String(siblings[0]?.key).startsWith('@@'))
      after = siblings[siblings.findIndex(({ key }) => !String(key).startsWith('@@')) - 1] ?? siblings.at(-1);
    const described = after && own.metadataOf(after);
    if (described && indexes.get(described) === indexes.get(after!)! + 1) after = described;
    if (!places.has(after)) places.set(after, new Map());
    places.get(after)!.set(key, value);
  }
  return places;
}

/** A plural has other forms in the model than in a translation. */
function stemOf(key: string): string {
  return key.replace(/_(?:zero|one|two|few|many|other|plural|\d)$/, '');
}
