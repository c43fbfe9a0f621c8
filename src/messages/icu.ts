import { parse, TYPE, type MessageFormatElement } from '@formatjs/icu-messageformat-parser';
import { MessageError } from './message.js';
import { joinTexts, splitText, type Choice, type Node, type Placeholder } from './nodes.js';
import { findTags, tagPair } from './tags.js';

export const MAX_DEPTH = 20;
const TAG_FAULT = /_TAG/;
const EMPTY_TAG = /<[A-Za-z][\w.-]*\/>/g;
const PLURAL_KEY = /^(?:zero|one|two|few|many|other|=-?\d+)$/;

/** FormatJS gives tags a meaning and a strict form. To ICU itself they are text, so `<a href="/">` is valid too. */
export function parseIcuElements(text: string): { elements: MessageFormatElement[]; ignoreTag: boolean } {
  for (const ignoreTag of [false, true]) {
    try {
      return { elements: parse(text, { ignoreTag, captureLocation: true, shouldParseSkeletons: false }), ignoreTag };
    } catch (error) {
      const { message, location } = error as Error & { location?: { start: { offset: number } } };
      if (!location) break;
      if (!ignoreTag && TAG_FAULT.test(message)) continue;
      const fault = message.toLowerCase().replaceAll('_', ' ');
      throw new MessageError(`it is not valid ICU MessageFormat (${fault}, at character ${location.start.offset + 1})`);
    }
  }
  throw tooDeep();
}

export function parseIcu(text: string): Node[] {
  const { elements, ignoreTag } = parseIcuElements(text);

  function readAll(list: MessageFormatElement[], depth: number, within?: Choice): Node[] {
    if (depth > MAX_DEPTH) throw tooDeep();
    const nodes = joinTexts(list.flatMap((element) => read(element, depth, within)));
    return ignoreTag ? findTags(nodes, (inner) => write(inner, undefined, false)) : nodes;
  }

  function read(element: MessageFormatElement, depth: number, within?: Choice): Node | Node[] {
    const raw = text.slice(element.location!.start.offset, element.location!.end.offset);
    switch (element.type) {
      case TYPE.literal:
        if (ignoreTag) return element.value;
        return splitText(element.value, EMPTY_TAG, ([tag]): Placeholder => ({ kind: 'value', raw: tag, key: tag }));
      case TYPE.tag: {
        const [open, close] = tagPair(element.value);
        return [open, ...readAll(element.children, depth + 1, within), close];
      }
      case TYPE.pound: {
        const { name, offset, type } = within as Choice & { type: 'cardinal' | 'ordinal' };
        return {
          kind: 'value',
          raw,
          name,
          key: offset ? `#(${name} - ${offset})` : `{${name}}`,
          pound: { type, offset },
        };
      }
      case TYPE.select:
      case TYPE.plural: {
        const [type, offset] =
          element.type === TYPE.plural ? [element.pluralType!, element.offset] : ['select' as const, 0];
        const choice: Choice = { kind: 'choice', type, name: element.value, offset, branches: new Map() };
        for (const [key, { value }] of Object.entries(element.options)) {
          if (type !== 'select' && !PLURAL_KEY.test(key)) throw new MessageError(`"${key}" is not a plural category`);
          choice.branches.set(key, readAll(value, depth + 1, choice));
        }
        return choice;
      }
      case TYPE.date:
      case TYPE.time:
        // Languages order a date's fields differently, so its style is the translator's to choose.
        return { kind: 'value', raw, key: `{${element.value}, ${element.type === TYPE.date ? 'date' : 'time'}}` };
      default: {
        const style = element.type === TYPE.number && element.style && element.style !== 'integer';
        if (style) return { kind: 'value', raw, key: evenlySpaced(raw) };
        return { kind: 'value', raw, key: `{${element.value}}`, name: element.value };
      }
    }
  }

  return readAll(elements, 0);
}

function evenlySpaced(argument: string): string {
  return argument
    .split(/([{},])/)
    .map((part) => (part === ',' ? ', ' : part.trim()))
    .join('');
}

export function writeIcu(nodes: readonly Node[]): string {
  return write(nodes, undefined, true);
}

function write(nodes: readonly Node[], within: Choice | undefined, quoteTags: boolean): string {
  const inPlural = within !== undefined && within.type !== 'select';
  const written = joinTexts(nodes).map((node, index, all) => {
    if (typeof node === 'string') return escapeIcuText(node, inPlural, quoteTags, !within && index === all.length - 1);
    if (node.kind === 'choice') return writeChoice(node, (branch) => write(branch, node, true));
    if (!node.pound) return node.raw;
    // Once sentences are made whole, another choice may stand between a `#` and its plural.
    const { offset } = node.pound;
    if (inPlural && within.name === node.name && within.offset === offset) return '#';
    return offset === 0 ? `{${node.name}, number}` : `{${node.name}, plural, offset:${offset} other {#}}`;
  });
  return written.join('');
}

export function writeChoice(choice: Choice, writeBranch: (nodes: readonly Node[]) => string): string {
  const keyword = { cardinal: 'plural', ordinal: 'selectordinal', select: 'select' }[choice.type];
  const branches = [...choice.branches].map(([key, nodes]) => `${key} {${writeBranch(nodes)}}`);
  return `{${choice.name}, ${keyword}, ${choice.offset ? `offset:${choice.offset} ` : ''}${branches.join(' ')}}`;
}

/** An apostrophe before syntax starts a quotation: `l'{x}` would swallow its placeholder. Elsewhere it is plain. */
export function escapeIcuText(text: string, inPlural: boolean, quoteTags: boolean, endsMessage: boolean): string {
  return text.replace(/['{}<>#|]+/g, (run: string, index: number) => {
    const end = index + run.length;
    if (run === "'" && (end < text.length || endsMessage)) return run;
    const opensTag = quoteTags && run.endsWith('<') && /[A-Za-z/]/.test(text[end] ?? '');
    const start = [...run].findIndex(
      (character, at) =>
        '{}'.includes(character) || (inPlural && character === '#') || (opensTag && at === run.length - 1),
    );
    const double = (part: string): string => part.replaceAll("'", "''");
    return start < 0 ? double(run) : `${double(run.slice(0, start))}'${double(run.slice(start))}'`;
  });
}

function tooDeep(): MessageError {
  return new MessageError(`it nests more than ${MAX_DEPTH} deep`);
}
