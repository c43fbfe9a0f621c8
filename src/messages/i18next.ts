import { MessageError, PLURAL_CATEGORIES } from './message.js';
import { splitText, type Node, type Placeholder } from './nodes.js';

/** A nested phrase, whose options may hold brackets, quotes and values; or a value. */
export const I18NEXT_PLACEHOLDER =
  /\$t\((?<nested>(?:[^()"]|"[^"]{0,500}"|\([^()]{0,500}\)){1,1000})\)|\{\{(?<value>[^{}\n]{1,500})\}\}/g;

const FORM = new RegExp(`_(?:${PLURAL_CATEGORIES.join('|')})$`);

export function parseI18next(text: string): Node[] {
  const nodes = splitText(text, I18NEXT_PLACEHOLDER, read);
  const unclosed = nodes.flatMap((node) => (typeof node === 'string' ? (/\{\{|\$t\(/.exec(node) ?? []) : []))[0];
  if (unclosed) throw new MessageError(`it is not valid i18next syntax (a "${unclosed}" is empty or not closed)`);
  return nodes;
}

function read({ 0: raw, groups }: RegExpExecArray): Placeholder {
  const { nested, value = '' } = groups!;
  // Which form of a plural a sentence needs is the translator's to choose.
  if (nested !== undefined) return { kind: 'value', raw, key: `$t(${nested.split(',')[0]!.trim().replace(FORM, '')})` };
  // A format's options are the translator's to choose. `{{- name}}` is not escaped, so the dash is not.
  const [variable = '', ...formats] = value
    .replace(/\([^)]*\)/g, '')
    .split(',')
    .map((part) => part.trim());
  const name = variable.replace(/^-\s*/, '');
  const shown = name === variable ? name : `- ${name}`;
  if (formats.every((format) => format === 'number')) return { kind: 'value', raw, key: `{{${shown}}}`, name };
  return { kind: 'value', raw, key: `{{${[shown, ...formats].join(', ')}}}` };
}
