/** What a program fills in or reads back within a text. Jobs and catalogs both go by this grammar. */

const NAME = String.raw`[\p{L}\d_][\p{L}\d_.-]{0,99}`;
const PATH = String.raw`[\p{L}\d_$][\p{L}\d_$.\-[\]]{0,99}`;
/** Neither "20%off" nor an escape in a URL is a conversion. */
const PERCENT = String.raw`%(?<!\d%)(?!(?=[\dA-Fa-f]{2})(?<=://\S{0,300}))`;
const PRINTF_SIZE = String.raw`[-+#0',]{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh?|ll?|[zjtL]|I64)?`;
const MEMBER = String.raw`(?:\.|->)[A-Za-z_]\w{0,60}(?:\([\w$,.'" ]{0,100}\))?|\[[\w$'"]{1,60}\]`;

/** These have no name by which a catalog could fill them in or ask a translation for them. */
const KEPT = [
  // .NET's `{0,10:dd MMM yyyy}`, Python's `{day:%d %b}` and `{rows[0]}`.
  String.raw`\{(?:\d{1,2}(?:,-?\d{1,3})?:[^{}\n]{1,60}|${PATH}(?::%[^{}\n]{1,60}|[:!][^{}\s]{1,30})?| ${PATH} )\}`,
  // Qt's and Windows's `%1`, and Apple's `%#@files@`.
  String.raw`${PERCENT}L?[1-9](?![.,]?\d)(?:![a-z]{1,3}!)?`,
  // Shells, PHP, Velocity, make and browser extensions. `$5` and `US$` are money.
  String.raw`\$(?<![\p{L}\d$]\$)(?:!?[A-Za-z_]\w{0,60}(?:\$(?!\w)|(?:${MEMBER}){0,9})|\([A-Za-z_]\w{1,60}\))`,
  // Laravel's `:name`.
  String.raw`:(?:attribute\b|(?<= :)[a-z][a-z_]{1,40}\b:?)`,
  // Names in code: `user_id`, `MAX_SIZE`. An underscore beside a single letter may mark an access key.
  String.raw`\b(?:[a-z][a-z\d]{1,40}(?:_[a-z\d]{1,40}){0,9}_[a-z\d]{2,40}|[A-Z][A-Z\d]{1,40}(?:_[A-Z\d]{1,40}){1,9})\b`,
  String.raw`-(?<= -)(?:[A-HJ-Za-z]|[b-df-hj-np-tv-xz]{2,4})(?![\p{L}\d'’-])`,
  // A line of a program's help, where a dash might else open a speech: `-a, --all` and `[-a]`.
  String.raw`-(?<![^\s[]-)[A-Za-z](?=,? --[a-z]|\])`,
];

const PLACEHOLDER = new RegExp(
  [
    String.raw`\{\{\s?(?<doubled>${NAME})\s?\}\}`,
    String.raw`%?\{(?<braced>${NAME})?(?:[:!][^{}\s]{1,30})?\}`,
    String.raw`(?<expression>\{\{[^{}]{1,200}\}\}|\{${NAME},(?<style>[^{}]{1,60})\}|\$t\([^()]{1,200}\))`,
    String.raw`%%[A-Za-z][\w.]{2,60}%%|${PERCENT}(?:[A-Z][A-Z\d_]{2,60}%|[A-Za-z][\w.]{2,60}%(?![\w@%({]|[-.]\d))`,
    String.raw`(?<percent>%%)|%(?:\d{1,2}\$)?#@\w{1,60}@`,
    String.raw`${PERCENT}(?:(?<position>\d{1,2})\$|\((?<keyed>\w{1,60})\))?${PRINTF_SIZE}(?<conversion>[sdiufgxXcp@]|[oeEG](?![a-z])|<PRI\w{1,12}>)`,
    // What strftime and some programs add to printf.
    String.raw`(?<field>%(?<!\d%)(?:[-_]?[A-Za-z](?![A-Za-z\d])))|%\d{1,2}\$${PRINTF_SIZE}[A-Za-z]`,
    String.raw`--(?<![^\s([\x60'"“‘]--)(?<option>[a-z][a-z\d]{0,40}(?:[-_][a-z\d]{1,40}){0,9})(?![\p{L}\d])(?:=[\w/-]{1,100}(?:\.\w{1,40}){0,3})?`,
    ...KEPT,
  ].join('|'),
  'uy',
);
/** Where one may start. Trying the whole pattern at every character takes several times as long. */
const OPENING = /[{%$:-]|_(?<=\b(?<head>[A-Za-z\d]{2,41})_)/g;

/** Text that this does not match has no placeholder. */
export const SIGN_OF_PLACEHOLDER = /[{%$_]|--| [-:][A-Za-z]|:attribute/;

type Part = 'doubled' | 'braced' | 'expression' | 'style' | 'percent' | 'position' | 'keyed' | 'conversion' | 'field';

export interface PlaceholderMatch {
  start: number;
  raw: string;
  parts: Partial<Record<Part | 'option', string>>;
}

export function matchPlaceholders(text: string): PlaceholderMatch[] {
  const matches: PlaceholderMatch[] = [];
  if (!SIGN_OF_PLACEHOLDER.test(text)) return matches;
  let position = 0;
  for (const opening of text.matchAll(OPENING)) {
    const start = opening.index - (opening.groups!.head?.length ?? 0);
    if (start < position) continue;
    PLACEHOLDER.lastIndex = start;
    const match = PLACEHOLDER.exec(text);
    if (!match || (match.groups!.option && isDash(text, start, match[0]))) continue;
    matches.push({ start, raw: match[0], parts: match.groups! });
    position = PLACEHOLDER.lastIndex;
  }
  return matches;
}

const STARTS_CLAUSE = new Set(
  `a an and are as at because but even for he her his how however i if is it its like my nay nor not nothing oh or our
  perhaps she so such than that the their then there these they this those though was we were what when where which
  while who why yet you your`.split(/\s+/),
);

/** Typewriters had no em dash: "he paused --and went on". */
function isDash(text: string, start: number, raw: string): boolean {
  const word = raw.slice('--'.length);
  if (/[^a-z]/.test(word)) return false;
  const after = text.slice(start + raw.length, start + raw.length + 100);
  if (/['"“‘]/.test(text[start - 1] ?? '')) return !/^['"”’](?![a-z])/.test(after);
  return STARTS_CLAUSE.has(word) || /^[^.]*?[a-z,]--(?![a-z])/.test(after);
}

const FORMAT_STYLE = /^(?:\s*(?:number|date|time|duration|ordinal|spellout)\b|-?\d{1,3}(?::|$))/;
const UNIT = /^(?:[b-df-hj-np-tv-xz]{1,3}|min|sec|deg|em|[ap]m)(?!\p{L})/u;

/**
 * Whether a match reads as well as prose: `%fat`, `{a, b, c}`. In a program's messages it is still a placeholder, since
 * printf would take it for one. In a document it is not.
 */
export function mayBeProse(text: string, { start, raw, parts }: PlaceholderMatch): boolean {
  if (parts.style) return !FORMAT_STYLE.test(parts.style);
  if (parts.braced) return /^[\u0E00-\u0EFF\u2E80-\uD7FF]/.test(parts.braced);
  if (!parts.conversion || !/^%[A-Za-z]+$/.test(raw)) return false;
  const after = text.slice(start + raw.length, start + raw.length + 4);
  return /^\p{Ll}/u.test(after) && !(/[sdf]$/.test(raw) && UNIT.test(after));
}

/** Whether only its place among its kind says what a placeholder stands for, as with `%s` and `{}`. */
export function isPositional({ raw, parts }: PlaceholderMatch): boolean {
  return parts.conversion ? !parts.position && !parts.keyed : /^%?\{[:!}]/.test(raw);
}
