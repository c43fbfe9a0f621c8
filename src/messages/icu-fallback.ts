import { parseIcu, writeIcu } from './icu.js';
import type { PluralType } from './message.js';
import { isChoice, type Choice, type Node } from './nodes.js';
import { branchFor, categoriesOf, numbersOf } from './plurals.js';

const HAS_PLURAL = /,\s*(?:plural|selectordinal)\s*,/;
/** Up to here, a number that the reader's categories cannot single out gets a branch of its own. */
const LAST_EXACT = 3;
/** A branch may be written several times, so nested plurals multiply. Three levels of them stay within this. */
const MAX_GROWTH = 100;

/**
 * An ICU message written in one locale, for a program that formats it by the rules of another. Left as it is, English
 * would say "21 night" to a Russian reader and "1 nights" to a Japanese one. It changes only where it has to,
 * and not at all if it would grow out of proportion.
 */
export function icuFor(text: string, written: string, read: string): string {
  if (written === read || !HAS_PLURAL.test(text)) return text;
  let changed = false;

  function convert(nodes: readonly Node[]): Node[] {
    return nodes.map((node) => {
      if (!isChoice(node)) return node;
      const choice = { ...node, branches: new Map([...node.branches].map(([key, branch]) => [key, convert(branch)])) };
      if (choice.type === 'select') return choice;
      const converted = byRulesOf(read, choice, choice.type, written);
      changed ||= converted !== choice;
      return converted;
    });
  }

  const nodes = convert(parseIcu(text));
  return changed && lengthOf(nodes, new Map()) <= MAX_GROWTH * text.length ? writeIcu(nodes) : text;
}

/** About as written. Branches are shared, so each is measured once. */
function lengthOf(nodes: readonly Node[], known: Map<readonly Node[], number>): number {
  let length = known.get(nodes);
  if (length !== undefined) return length;
  length = 0;
  for (const node of nodes) {
    if (!isChoice(node)) length += typeof node === 'string' ? node.length : Math.max(node.raw.length, node.key.length);
    else for (const [key, branch] of node.branches) length += node.name.length + key.length + lengthOf(branch, known);
  }
  known.set(nodes, length);
  return length;
}

/** The same choice, if the reader's rules already take the branches that the writer's would. */
function byRulesOf(read: string, choice: Choice, type: PluralType, written: string): Choice {
  const exact = new Map([...choice.branches].filter(([key]) => key.startsWith('=')));
  const byCategory = new Map<string, Node[]>();
  let agrees = true;
  for (const category of categoriesOf(read, type)) {
    const numbers = numbersOf(category, read, type).filter((number) => !exact.has(`=${number + choice.offset}`));
    const meant = numbers.map((number) => branchFor(choice, number, written));
    agrees &&= meant.every((branch, index) => branch === branchFor(choice, numbers[index]!, read));
    const isShared = meant.length > 0 && meant.every((branch) => branch === meant[0]);
    const general = isShared ? meant[0]! : choice.branches.get('other')!;
    byCategory.set(category, general);
    for (const [index, number] of numbers.entries()) {
      if (meant[index] !== general && number <= LAST_EXACT) exact.set(`=${number + choice.offset}`, meant[index]!);
    }
  }
  if (agrees) return choice;
  const needed = [...byCategory].filter(([key, branch]) => key === 'other' || branch !== byCategory.get('other'));
  return { ...choice, branches: new Map([...exact, ...needed]) };
}
