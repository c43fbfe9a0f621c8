import { isPositional, matchPlaceholders, type PlaceholderMatch } from '../core/placeholders.js';
import { isPlaceholder, type Node, type Placeholder } from './nodes.js';

const DATE_FIELD = /%(?<!\d%)[-_]?[HIMYyBbTR](?![A-Za-z\d])/;
/** How Hugo and go-i18n print the number of a plural. */
const GO_COUNT = /^\{\{ ?\.(Count) ?\}\}$/;

/** Text with the placeholders that programs commonly fill in: `{name}`, `{{name}}`, `{}` and those of printf. */
export function parsePlain(text: string): Node[] {
  let unnumbered = 0;
  const isDateFormat = DATE_FIELD.test(text);

  function read(match: PlaceholderMatch): Placeholder {
    const { raw } = match;
    const { doubled, braced, position, keyed, conversion, expression } = match.parts;
    // Each language has its own fields in a date, and its own order.
    if (isDateFormat && conversion) return { kind: 'value', raw, key: '' };
    if (expression) return { kind: 'value', raw, key: raw.replaceAll(' ', ''), name: GO_COUNT.exec(raw)?.[1] };
    const named = doubled ?? braced ?? keyed;
    if (named !== undefined) return { kind: 'value', raw, key: raw.replaceAll(' ', ''), name: named };
    // With no key it is kept from the engine, and a person's translation may do without it.
    if (position === undefined && !isPositional(match)) return { kind: 'value', raw, key: '' };
    // Positions count from 0 here, as they do in braces. The second `%s` and `%2$s` are one placeholder.
    const index = position === undefined ? unnumbered++ : Number(position) - 1;
    const key = conversion ? `%${index + 1}$${typeOf(conversion)}` : `{${index}}`;
    return { kind: 'value', raw, key, name: String(index), ordered: position === undefined };
  }

  const nodes: Node[] = [];
  let position = 0;
  for (const match of matchPlaceholders(text)) {
    nodes.push(text.slice(position, match.start), read(match));
    position = match.start + match.raw.length;
  }
  return [...nodes, text.slice(position)].filter((node) => node !== '');
}

function typeOf(conversion: string): string {
  if (/^[diuoxX<]/.test(conversion)) return 'd';
  return /[feEgG]/.test(conversion) ? 'f' : conversion;
}

/** Whether a message goes through printf, where a bare percent sign is a fault. One that has its own does not. */
export function usesPrintf(nodes: readonly Node[]): boolean {
  const hasBare = nodes.some((node) => typeof node === 'string' && node.includes('%'));
  return !hasBare && nodes.some((node) => isPlaceholder(node) && isPrintf(node.raw));
}

function isPrintf(raw: string): boolean {
  const { conversion, percent, field } = (raw.startsWith('%') && matchPlaceholders(raw)[0]?.parts) || {};
  return Boolean(conversion ?? percent ?? field);
}
