import { decodeXML } from 'entities/decode';
import { parseIcu, writeChoice } from '../../messages/icu.js';
import { MessageError } from '../../messages/message.js';
import { descendants, isChoice, isPlaceholder, type Node } from '../../messages/nodes.js';
import type { DocumentOptions } from '../document.js';
import type { Translatable } from '../kit/edits/edited-document.js';
import { attributeOf } from '../kit/tags.js';
import { readMessage } from '../kit/values/read-message.js';
import { XML } from '../xml/syntaxes.js';
import type { Token } from './inline.js';
import type { Xliff } from './parse-xliff.js';
import { textOf } from './read-content.js';

export const ICU_PLURAL = /\{\s*\w{1,100}\s*,\s*(?:plural|selectordinal)\s*,/;
/** Angular's messages have no quoting and no `#`, and show their count with a code. */
export const ANGULAR = /\{\s*VAR_(?:PLURAL|SELECT)/;
/** A longer one keeps its branches, since finding its counts compares each code with each branch. */
const LONGEST_MESSAGE = 20_000;

/** The inline codes of a message, under names that ICU takes. */
class Codes {
  private readonly names = new Map<string, string>();
  /** For each name, the XML of each of its uses: one piece for a value, and two for a pair. */
  readonly uses = new Map<string, string[][]>();

  add(identity: string, xml: string[]): string {
    const name = this.names.get(identity) ?? `xliff${this.names.size}`;
    this.names.set(identity, name);
    if (!this.uses.has(name)) this.uses.set(name, []);
    this.uses.get(name)!.push(xml);
    return name;
  }
}

/** Reads a source that is an ICU message with a plural, to give it the target's forms. Undefined if it is not valid ICU. */
export function readPluralMessage(
  source: string,
  tokens: readonly Token[],
  { version, to, options }: { version: Xliff['version']; to: string; options: DocumentOptions },
): Translatable<string> | undefined {
  if (tokens.some(({ kind, subs }) => kind === 'cdata' || kind === 'break' || subs)) return undefined;
  const raw = textOf(source, tokens);
  if (raw.length > LONGEST_MESSAGE) return undefined;
  const isAngular = ANGULAR.test(raw);
  const codes = new Codes();
  try {
    let text = asIcu(source, tokens, codes, isAngular);
    const counts = isAngular ? countsOf(parseIcu(text), codes) : new Map<string, string>();
    for (const [plural, code] of counts) {
      text = text.replaceAll(`{${code}}`, `{${plural}}`);
      codes.uses.set(plural, codes.uses.get(code)!);
    }
    const direction = { syntax: 'icu', pluralType: 'cardinal', from: options.from ?? 'en', to } as const;
    const { segments, write } = readMessage({ text }, direction, options);
    return {
      segments,
      write(translations) {
        const written = write(translations).text!;
        if (written === text) return raw;
        if (!isAngular && codes.uses.size === 0) return XML.text.escape(written);
        return asXml(parseIcu(written), codes, version);
      },
    };
  } catch (error) {
    if (error instanceof MessageError) return undefined;
    throw error;
  }
}

function asIcu(source: string, tokens: readonly Token[], codes: Codes, isAngular: boolean): string {
  const open: { name: string; xml: string[] }[] = [];
  const pieces = tokens.map(({ kind, start, end, tag }) => {
    const xml = source.slice(start, end);
    if (kind === 'text') {
      const text = decodeXML(xml).replace(/\s*\n\s*/g, ' ');
      if (!isAngular) return text;
      return text.replaceAll("'", "''").replace(/[#<]/g, (sign) => `{${codes.add(sign, [XML.text.escape(sign)])}}`);
    }
    if (kind === 'close') {
      const { name, xml: pair } = open.pop()!;
      pair.push(xml);
      return `</${name}>`;
    }
    // In XLIFF 2 each use of one placeholder has an id of its own.
    const identity = (tag && (attributeOf(tag, 'equiv') ?? attributeOf(tag, 'equivStart'))) ?? xml;
    const pair = [xml];
    const name = codes.add(identity, pair);
    if (kind !== 'open') return `{${name}}`;
    open.push({ name, xml: pair });
    return `<${name}>`;
  });
  return pieces.join('').trim();
}

/** For each plural, the code that shows its number: the only one in `other`, or the only one there that another branch lacks. */
export function countsOf(nodes: readonly Node[], { uses }: Pick<Codes, 'uses'>): Map<string, string> {
  const counts = new Map<string, string>();
  const namesIn = (branch: readonly Node[]): (string | undefined)[] =>
    descendants(branch).map((node) => (isPlaceholder(node) ? node.name : undefined));
  for (const { type, name, offset, branches } of descendants(nodes).filter(isChoice)) {
    if (type === 'select' || offset !== 0 || counts.has(name)) continue;
    const other = branches.get('other')!;
    const values = [...new Set(namesIn(other))].filter((value) => uses.has(value!));
    const lacking = values.filter((value) => [...branches.values()].some((each) => !namesIn(each).includes(value)));
    const candidates = lacking.length > 0 ? lacking : values;
    if (candidates.length === 1 && ![...counts.values()].includes(candidates[0]!)) counts.set(name, candidates[0]!);
  }
  return counts;
}

export function asXml(message: readonly Node[], { uses }: Pick<Codes, 'uses'>, version: Xliff['version']): string {
  const used = new Map<string, number>();
  const closings: string[] = [];

  function nextUse(name: string): string[] {
    const count = used.get(name) ?? 0;
    used.set(name, count + 1);
    const all = uses.get(name)!;
    // XLIFF 2 allows an id once in a target, and a language with more forms repeats codes.
    const renumber = (xml: string): string => xml.replace(/(\s(?:id|startRef)=["'])[^"']*/, `$&-${count}`);
    return all[count] ?? (version === 2 ? all.at(-1)!.map(renumber) : all.at(-1)!);
  }

  function write(nodes: readonly Node[]): string {
    const pieces = nodes.map((node) => {
      if (typeof node === 'string') return XML.text.escape(node);
      if (isChoice(node)) return writeChoice(node, write);
      const name = node.raw.replace(/[{}</>]/g, '');
      if (!uses.has(name)) return XML.text.escape(node.raw);
      if (node.kind === 'close') return closings.pop();
      const [opening, closing] = nextUse(name);
      if (closing !== undefined) closings.push(closing);
      return opening;
    });
    return pieces.join('');
  }

  return write(message);
}
