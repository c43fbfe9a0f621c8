import { type AccessKey, placeAccessKey, takeAccessKey } from '../core/access-keys.js';
import { escapeText, hasLetters, unescapeText } from '../core/marks.js';
import { joinTexts, splitText, type Node, type Placeholder } from './nodes.js';
import { findNumber, writeNumber } from './numerals.js';

export type ItemFormat = 'text' | 'xml';

/** A number that travels in place of a count, so that the engine inflects the words around it. */
export interface Sample {
  number: number;
  /** The placeholders that it stands for, in order. */
  counts: Placeholder[];
  /** The translation is right even if the number comes back as a word. */
  optional: boolean;
}

// Braces would be taken for those of a stand-in, and XML cannot hold the rest.
// eslint-disable-next-line no-control-regex
const UNSENDABLE = /[{}\0-\x08\x0B\x0C\x0E-\x1F\uFFFE]+/g;
const STAND_IN = { text: /\{:?(?<id>\d+)\}/g, xml: /\{:?(?<id>\d+)\}|<\/?(?:t|br n=")(?<tag>\d+)[^<>]*>/g };
const [ROOT_OPEN, ROOT_CLOSE] = ['<m xml:space="preserve">', '</m>'];
const CODE_TAG = /^<(?:code|kbd|samp|var)>$/;

/**
 * A message without choices, as one item of a job. A placeholder is written `{0}`, or `{:0}` if it must keep its
 * order, and a pair of tags as an XML element: jobs keep all three from the engine and check that they return.
 */
export class Sentence {
  /** Absent if there are no words to translate. */
  readonly item: string | undefined;
  private readonly kept: Node[] = [];
  /** For each opening tag, by its place in `kept`, the closing tag. */
  private readonly closings = new Map<number, Placeholder>();

  /** Each count with the tags that hold nothing else. They stay at home, or a job would hide the number with them. */
  private readonly wrapped = new Map<Node, Node[]>();

  private readonly accessKey: AccessKey | undefined;

  constructor(
    private readonly nodes: readonly Node[],
    private readonly samples: readonly Sample[],
    private readonly format: ItemFormat,
    locale: string,
  ) {
    if (!nodes.some((node) => typeof node === 'string' && hasLetters(node))) return;
    const labelled = takeAccessKey(nodes);
    this.accessKey = labelled?.key;
    const open: number[] = [];
    const keep = (node: Node): number => this.kept.push(node) - 1;
    const sampleOf = new Map(
      samples.flatMap((sample) => sample.counts.map((count): [Node, Sample] => [count, sample])),
    );
    for (const [at, node] of nodes.entries()) if (sampleOf.has(node)) this.wrapped.set(node, withTagsAround(nodes, at));
    const atHome = new Set([...this.wrapped.values()].flat().filter((node) => (node as Placeholder).kind !== 'value'));
    const written = ((labelled?.label ?? nodes) as (string | Placeholder)[])
      .filter((node) => !atHome.has(node))
      .map((node) => {
        if (typeof node === 'string') {
          return (format === 'xml' ? escapeText(node) : node).replace(UNSENDABLE, (run) => `{${keep(run)}}`);
        }
        const sample = sampleOf.get(node);
        if (sample) return writeNumber(sample.number, locale);
        if (node.kind === 'close') {
          this.closings.set(open.at(-1)!, node);
          return `</t${open.pop()}>`;
        }
        const id = keep(node);
        if (node.kind === 'value') return isLineBreak(node) ? `<br n="${id}"/>` : `{${node.ordered ? ':' : ''}${id}}`;
        open.push(id);
        return `<t${id}${CODE_TAG.test(node.key) ? ' translate="no"' : ''}>`;
      });
    this.item = format === 'xml' ? ROOT_OPEN + written.join('') + ROOT_CLOSE : written.join('');
  }

  /** The translated item as nodes, or undefined if a placeholder or a number did not come back as it went. */
  read(translation: string | undefined): Node[] | undefined {
    if (this.item === undefined) return [...this.nodes];
    let nodes = translation === undefined ? undefined : this.restorePlaceholders(translation);
    for (const sample of this.samples) {
      const isBare = sample.counts.every((count) => this.wrapped.get(count)!.length === 1);
      nodes &&= restoreCounts(nodes, { ...sample, optional: sample.optional && isBare });
    }
    const order = (list: readonly Node[]): Node[] =>
      list.filter((node) => typeof node !== 'string' && 'ordered' in node && node.ordered);
    const expected = order(this.nodes);
    const found = order(nodes ?? []);
    // printf takes its values in order, so not even a number in words may take an unnumbered place away.
    if (found.some((node, index) => node !== expected[index])) return undefined;
    if (nodes && this.accessKey) nodes = placeAccessKey(nodes, this.accessKey);
    return nodes?.flatMap((node) => this.wrapped.get(node) ?? node);
  }

  private restorePlaceholders(translation: string): Node[] | undefined {
    const xml = this.format === 'xml';
    const content = xml ? translation.slice(translation.indexOf('>') + 1, -ROOT_CLOSE.length) : translation;
    const seen: number[] = [];
    const nodes = splitText(content, STAND_IN[this.format], ({ 0: whole, groups }) => {
      const id = Number(groups!.id ?? groups!.tag);
      if (whole.startsWith('</')) return [this.closings.get(id)!];
      seen.push(id);
      return [this.kept[id]!];
    }).flatMap((part) => (typeof part === 'string' && xml ? unescapeText(part) : part));
    const isWhole =
      seen.length === this.kept.length && seen.sort((one, other) => one - other).every((id, index) => id === index);
    return isWhole ? joinTexts(nodes) : undefined;
  }
}

/** Tags need XML, which has pairs and line breaks. */
export function formatFor(nodes: readonly Node[]): ItemFormat {
  return nodes.some((node) => typeof node !== 'string' && (node.kind === 'open' || isLineBreak(node))) ? 'xml' : 'text';
}

function withTagsAround(nodes: readonly Node[], at: number): Node[] {
  const kindAt = (index: number): unknown => (nodes[index] as Placeholder | undefined)?.kind;
  let depth = 0;
  while (kindAt(at - depth - 1) === 'open' && kindAt(at + depth + 1) === 'close') depth++;
  return nodes.slice(at - depth, at + depth + 1);
}

function isLineBreak(node: Exclude<Node, string>): boolean {
  return node.kind === 'value' && node.key === '<br/>';
}

function restoreCounts(nodes: readonly Node[], { number, counts, optional }: Sample): Node[] | undefined {
  let found = 0;
  const restored = nodes.flatMap((node): Node | Node[] => {
    if (typeof node !== 'string') return node;
    let position = 0;
    const parts = findNumber(node, number).flatMap(([start, end]) => {
      const before = node.slice(position, start);
      position = end;
      return [before, counts[found++]!];
    });
    return [...parts, node.slice(position)];
  });
  return found === counts.length || (optional && found === 0) ? restored : undefined;
}
