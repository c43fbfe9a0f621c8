import type { Edit } from '../../kit/edits/edited-document.js';
import type { DataNode } from '../tree.js';
import type { MessageTree } from './message-tree.js';
import { type NewGroup, type NewValue, Speller, spellString } from './spelling.js';

/** What may follow a value on its line: a comma, and comments. */
const REST_OF_ENTRY = /(\s*,)?(?:[ \t]*\/\*.*?\*\/)*(?:[ \t]*(?:\/\/|#).*)?([ \t]*,)?/y;

/** Changes to the entries of a JSON or YAML file that leave every other character alone. */
export class TreeEdits {
  private readonly speller: Speller;
  private readonly text: string;
  private readonly lineEnd: string;

  constructor(private readonly own: MessageTree) {
    this.speller = new Speller(own);
    ({ text: this.text, lineEnd: this.lineEnd } = own.file);
  }

  set(node: DataNode, text: string): Edit {
    const { start, end } = node;
    const written = spellString(this.own, text, [this.own, node], true);
    if (start < end) return { start, end, text: written };
    return {
      start,
      end,
      text: (this.text[start - 1] === ' ' ? '' : ' ') + written + (this.text[end] === '#' ? ' ' : ''),
    };
  }

  /** Adds entries to `parent` after one of its own, or else before them all. */
  insert(parent: DataNode, after: DataNode | undefined, entries: NewGroup['items']): Edit[] {
    const { speller, lineEnd } = this;
    const group = { isList: parent.kind === 'list', items: entries };
    const first = parent.children?.[0];
    if (!first) return [this.fillEmpty(parent, group)];
    const at = (offset: number, text: string): Edit => ({ start: offset, end: offset, text });
    const start = this.startOf(first);
    if (!this.own.tree.hasCommas(parent)) {
      const margin = ' '.repeat(start - this.text.lastIndexOf('\n', start - 1) - 1);
      const lines = speller.blockLines(group, margin);
      return [after ? at(this.endOfLine(this.endOf(after)), lines) : at(start, lines.trimStart() + lineEnd + margin)];
    }
    const margin = speller.marginOf(start);
    const gap =
      margin === undefined ? (/[ \t]*$/.exec(this.text.slice(parent.start, start))![0] ?? '') : lineEnd + margin;
    const spell = ([key, value]: [string, NewValue]): string =>
      speller.flowEntry(group.isList ? undefined : key, value, margin);
    const written = [...entries].map(spell).join(`,${gap}`);
    if (!after) return [at(start, `${written},${gap}`)];
    const { end, comma } = this.restOf(after);
    return comma === undefined ? [at(after.end, ','), at(end, gap + written)] : [at(end, `${gap}${written},`)];
  }

  remove(parent: DataNode, doomed: ReadonlySet<DataNode>): Edit[] {
    const { own } = this;
    const children = parent.children!;
    const hasCommas = own.tree.hasCommas(parent);
    const edits: Edit[] = [];
    for (const child of children.filter((each) => doomed.has(each))) {
      const start = this.startOf(child);
      const margin = this.speller.marginOf(start);
      const end = hasCommas ? this.restOf(child).end : this.endOfLine(this.endOf(child));
      const lineBreak = /^[ \t]*(?:\r?\n|$)/.exec(this.text.slice(end, end + 200))?.[0];
      const isWholeLines = margin !== undefined && lineBreak !== undefined;
      edits.push(
        isWholeLines
          ? { start: start - margin.length, end: end + lineBreak.length, text: '' }
          : { start, end, text: '' },
      );
    }
    const last = children.findLast((child) => !doomed.has(child));
    if (!hasCommas || !last || this.restOf(children.at(-1)!).comma !== undefined) return edits;
    const { comma } = this.restOf(last);
    return comma === undefined ? edits : [...edits, { start: comma, end: comma + 1, text: '' }];
  }

  private fillEmpty(parent: DataNode, group: NewGroup): Edit {
    const { speller, own } = this;
    const margin = (parent.keyStart < 0 ? '' : speller.marginOf(parent.keyStart)) ?? '';
    if (own.notation === 'json' || (parent.parent && own.tree.hasCommas(parent.parent)))
      return { start: parent.start, end: parent.end, text: speller.flowValue(group, margin) };
    if (parent.parent)
      return {
        start: parent.keyEnd,
        end: Math.max(parent.end, this.text.indexOf(':', parent.keyEnd) + 1),
        text: `:${speller.blockLines(group, margin + speller.step)}`,
      };
    const lines = speller.blockLines(group, '');
    if (parent.kind === 'map') return { start: parent.start, end: parent.end, text: lines.trimStart() };
    const end = this.text.length;
    return { start: end, end, text: (/(?:^|\n)$/.test(this.text) ? lines.trimStart() : lines) + this.lineEnd };
  }

  /** At its key, or at the dash of an item in a YAML block. */
  private startOf({ keyStart, start, parent }: DataNode): number {
    if (keyStart >= 0) return keyStart;
    return this.own.tree.hasCommas(parent!) ? start : this.text.lastIndexOf('-', start - 1);
  }

  private endOf(node: DataNode): number {
    let last = node;
    while (last.children?.length && !this.own.tree.hasCommas(last)) last = last.children.at(-1)!;
    return last.end;
  }

  private endOfLine(offset: number): number {
    const pattern = /\r?\n|$/g;
    pattern.lastIndex = offset;
    return pattern.exec(this.text)!.index;
  }

  private restOf({ end }: DataNode): { end: number; comma: number | undefined } {
    REST_OF_ENTRY.lastIndex = end;
    const { 0: rest, 1: before, 2: after } = REST_OF_ENTRY.exec(this.text)!;
    const length = before?.length ?? (after && rest.length);
    return { end: end + rest.length, comma: length ? end + length - 1 : undefined };
  }
}
