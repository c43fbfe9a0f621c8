import type { DataNode } from '../tree.js';
import type { MessageTree } from './message-tree.js';

/** A value that is yet to be written: a string, what another file has there, or more of them under keys. */
export type NewValue = { text: string; like?: Sample } | { raw: string } | NewGroup;

export interface NewGroup {
  isList: boolean;
  items: Map<string, NewValue>;
}

/** A string of some file, whose quoting a new one follows. */
export type Sample = [file: MessageTree, node: DataNode];

const NOT_PRINTABLE_IN_YAML = /[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g;

/** A string in the quoting of `like` if that can hold it, and else in double quotes. */
export function spellString(
  { notation }: MessageTree,
  text: string,
  like: Sample | undefined,
  isInPlace = false,
): string {
  const escape = (sign: string): string => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const inQuotes =
    notation === 'yaml' ? JSON.stringify(text).replace(NOT_PRINTABLE_IN_YAML, escape) : JSON.stringify(text);
  if (like?.[1].kind !== 'string' || like[0].notation !== notation) return inQuotes;
  const [{ file, tree }, node] = like;
  const raw = file.text.slice(node.start, node.end);
  const isBlock = /^[|>]/.test(raw);
  // A block's header says how many line breaks end it.
  const body = isBlock ? text.trimEnd() : text;
  if (notation === 'yaml') {
    const fitsLines = isBlock
      ? isInPlace &&
        /^\S/.test(text) &&
        node.text.trim() !== '' &&
        text.slice(body.length) === node.text.slice(node.text.trimEnd().length)
      : !text.includes('\n') && (isInPlace || !raw.includes('\n'));
    if (!fitsLines || text.search(NOT_PRINTABLE_IN_YAML) >= 0 || /(?!\n)\p{Cc}/u.test(text)) return inQuotes;
  }
  const { content, syntax, finish = (written) => written } = tree.spell(node);
  return finish(file.text.slice(node.start, content[0]) + syntax.escape(body) + file.text.slice(content[1], node.end));
}

/** Writes new entries as a file writes its own. */
export class Speller {
  /** One level of indentation. */
  readonly step: string;
  private readonly colon: string;
  private readonly sample: Sample | undefined;
  /** Rails writes a list's dashes under its key, without indenting them. */
  private readonly listStep: string;

  constructor(private readonly own: MessageTree) {
    const { nodes } = own.tree;
    const { text } = own.file;
    const nested = nodes.find(({ keyStart, parent }) => keyStart >= 0 && (parent!.parent || own.notation === 'json'));
    const margin = nested && this.marginOf(nested.keyStart);
    this.step = margin || '  ';
    const string = nodes.find(({ kind, keyStart }) => kind === 'string' && keyStart >= 0);
    const colon = string && text.slice(string.keyEnd, string.start);
    this.colon = own.notation === 'json' && colon && /^ ?: ?$/.test(colon) ? colon : ': ';
    this.sample = string && [own, string];
    this.listStep = /^( *)[^\s#-].*:\r?\n\1- /m.test(text) ? '' : this.step;
  }

  /** The indentation before an offset, unless more than that precedes it on its line. */
  marginOf(offset: number): string | undefined {
    const { text } = this.own.file;
    let start = offset;
    while (start > 0 && ' \t'.includes(text[start - 1]!)) start--;
    return start === 0 || text[start - 1] === '\n' ? text.slice(start, offset) : undefined;
  }

  /** An entry between braces or brackets. Without a `margin`, it is all on one line. */
  flowEntry(key: string | undefined, value: NewValue, margin: string | undefined): string {
    return (key === undefined ? '' : JSON.stringify(key) + this.colon) + this.flowValue(value, margin);
  }

  flowValue(value: NewValue, margin: string | undefined): string {
    if ('raw' in value) return value.raw || 'null';
    if ('text' in value)
      return spellString(this.own, value.text, this.own.notation === 'json' ? (this.sample ?? value.like) : undefined);
    const inner = margin === undefined ? undefined : margin + this.step;
    const lineAt = (indent: string | undefined): string =>
      indent === undefined || value.items.size === 0 ? '' : this.own.file.lineEnd + indent;
    const entries = [...value.items].map(
      ([key, item]) => lineAt(inner) + this.flowEntry(value.isList ? undefined : key, item, inner),
    );
    const body = entries.join(inner === undefined ? ', ' : ',') + lineAt(margin);
    return value.isList ? `[${body}]` : `{${body}}`;
  }

  /** An entry of a YAML block, from its key or its dash on. */
  blockEntry(key: string | undefined, value: NewValue, margin: string): string {
    const head =
      key === undefined ? '-' : `${/[\p{Cc}]/u.test(key) ? JSON.stringify(key) : this.own.tree.spellKey(key, '')}:`;
    if ('raw' in value) return `${head} ${value.raw}`.trimEnd();
    if ('text' in value) return `${head} ${spellString(this.own, value.text, value.like ?? this.sample)}`;
    if (value.items.size === 0) return `${head} ${this.flowValue(value, undefined)}`;
    return head + this.blockLines(value, margin + (value.isList && key !== undefined ? this.listStep : this.step));
  }

  /** Each entry after a line end. */
  blockLines({ isList, items }: NewGroup, margin: string): string {
    const line = ([key, item]: [string, NewValue]): string =>
      this.own.file.lineEnd + margin + this.blockEntry(isList ? undefined : key, item, margin);
    return [...items].map(line).join('');
  }
}
