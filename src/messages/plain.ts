import { isPlaceholder, splitText, type Node, type Placeholder } from './nodes.js';

const NAME = String.raw`[\p{L}\d_][\p{L}\d_.-]{0,99}`;
const PLACEHOLDER = new RegExp(
  [
    String.raw`\{\{\s?(?<doubled>${NAME})\s?\}\}`,
    String.raw`%?\{(?<braced>${NAME})?(?:[:!][^{}\s]{1,30})?\}`,
    // Other template syntax has no name that a program could give a value for, but is no prose either.
    String.raw`(?<opaque>\{\{[^{}]{1,200}\}\}|\{${NAME},[^{}]{1,60}\}|\$t\([^()]{1,200}\))`,
    '%%',
    // Neither "20%off" nor an escape in a URL is a conversion.
    String.raw`%(?<!\d%)(?!(?<=://\S{0,300})[\dA-Fa-f]{2})(?:(?<position>\d{1,2})\$|\((?<keyed>\w{1,60})\))?[-+#0']{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh?|ll?|[zjtL]|I64)?(?<conversion>[sdiufgxXcp@]|[oeEG](?![a-z])|<PRI\w{1,12}>)`,
    // What strftime and some programs add to printf.
    String.raw`(?<other>%(?<!\d%)[-_]?[A-Za-z](?![A-Za-z\d]))`,
  ].join('|'),
  'gu',
);

const DATE_FIELD = /%(?<!\d%)[-_]?[HIMYyBbTR](?![A-Za-z\d])/;

/** Text with the placeholders that programs commonly fill in: `{name}`, `{{name}}`, `{}` and those of printf. */
export function parsePlain(text: string): Node[] {
  let unnumbered = 0;
  const isDateFormat = DATE_FIELD.test(text);
  return splitText(text, PLACEHOLDER, ({ 0: raw, groups }): Placeholder => {
    const { doubled, braced, position, keyed, conversion, opaque, other } = groups!;
    // Each language has its own fields in a date, and its own order.
    if (raw === '%%' || other || (isDateFormat && conversion)) return { kind: 'value', raw, key: '' };
    if (opaque) return { kind: 'value', raw, key: raw.replaceAll(' ', '') };
    const named = doubled ?? braced ?? keyed;
    if (named !== undefined) return { kind: 'value', raw, key: raw.replaceAll(' ', ''), name: named };
    // Positions count from 0 here, as they do in braces. The second `%s` and `%2$s` are one placeholder.
    const index = position === undefined ? unnumbered++ : Number(position) - 1;
    const key = conversion ? `%${index + 1}$${typeOf(conversion)}` : `{${index}}`;
    return { kind: 'value', raw, key, name: String(index), ordered: position === undefined };
  });
}

function typeOf(conversion: string): string {
  if (/^[diuoxX<]/.test(conversion)) return 'd';
  return /[feEgG]/.test(conversion) ? 'f' : conversion;
}

/** Whether a message goes through printf, where a bare percent sign is a fault. One that has its own does not. */
export function usesPrintf(nodes: readonly Node[]): boolean {
  const hasBare = nodes.some((node) => typeof node === 'string' && node.includes('%'));
  return !hasBare && nodes.some((node) => isPlaceholder(node) && /^%[^{]/.test(node.raw));
}
