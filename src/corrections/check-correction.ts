import { proseOf, tokenize, writeMark, writeTokens, type Mark, type MarkedText, type Token } from '../core/marks.js';
import { sameStructure } from '../pipeline/replies/verify.js';
import { MAX_TEXT_LENGTH } from './correction.js';
import { placeholdersIn, type TextPair } from './matching/spelled-out.js';

export interface Fault {
  field: 'source' | 'target';
  message: string;
}

const LINE_BREAK = /[\n\v\f\r\x85\u2028\u2029]/;
/** Its branches are in braces, and another language may need more of them. */
const ICU_CHOICE = /,\s*(?:plural|select|selectordinal)\s*,/;
const UNWRITABLE = /[^\P{Cc}\t]|\p{Noncharacter_Code_Point}/u;

/** What a person typed, as marked text: on one line, and with a bare `&` or `<` taken as text. */
export function tidy(typed: string): MarkedText {
  const line = LINE_BREAK.test(typed)
    ? typed.replace(/[\s\x85]+/g, (space) => (LINE_BREAK.test(space) ? ' ' : space))
    : typed;
  const text = line.toWellFormed().trim();
  return /[&<>]/.test(text) ? writeTokens(tokenize(text)) : text;
}

/** Why these texts cannot be a correction, if they cannot. */
export function faultOf(pair: TextPair): Fault | undefined {
  for (const field of ['source', 'target'] as const) {
    const fault = faultOfText(pair[field]);
    if (fault) return { field, message: `The ${field} ${fault}` };
  }
  const invented = faultOfPlaceholders(pair);
  if (invented) return { field: 'target', message: `The target ${invented}` };
  if (!pair.source.includes('<') && !pair.target.includes('<')) return undefined;
  const [source, target] = [tokenize(pair.source), tokenize(pair.target)];
  const ofSource = faultOfNesting(source);
  if (ofSource) return { field: 'source', message: `The source ${ofSource}` };
  const fault = faultOfMarks(source, target) ?? faultOfNesting(target) ?? faultOfPlaces(source, target);
  return fault === undefined ? undefined : { field: 'target', message: `The target ${fault}` };
}

function faultOfText(text: MarkedText): string | undefined {
  if (text.length > MAX_TEXT_LENGTH) return `is longer than ${MAX_TEXT_LENGTH} characters.`;
  if (proseOf(text).trim() === '') return 'has no text.';
  const code = UNWRITABLE.exec(text)?.[0].codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0');
  return code && `holds the control character U+${code}. Remove it.`;
}

/** A template would take one for a variable. They are counted, not compared, since `%s` may rightly become `%1$s`. */
function faultOfPlaceholders(pair: TextPair): string | undefined {
  const given = variablesIn(pair.target);
  if (given.length === 0 || ICU_CHOICE.test(pair.source)) return undefined;
  const expected = variablesIn(pair.source);
  const invented = given.length > expected.length && given.find((raw) => !expected.includes(raw));
  return invented
    ? `has the placeholder ${invented.slice(0, 40)}, which the source has not. Where the source has a mark for it, use that.`
    : undefined;
}

function variablesIn(text: MarkedText): string[] {
  if (!/[{%]/.test(text)) return [];
  // A mark before a percent sign stands for a number.
  return placeholdersIn(proseOf(text.replace(/\/>\s?%/g, '/>0%'))).flatMap(({ raw, parts }) =>
    raw.includes('{') || parts.conversion !== undefined ? [raw] : [],
  );
}

function faultOfMarks(source: readonly Token[], target: readonly Token[]): string | undefined {
  const [expected, given] = [new Set(marksOf(source).map(writeMark)), new Set(marksOf(target).map(writeMark))];
  const missing = [...expected].filter((mark) => !given.has(mark));
  if (missing.length > 0)
    return `lacks ${listOf(missing)}. It needs each mark of the source, exactly as written there.`;
  const extra = [...given].filter((mark) => !expected.has(mark));
  return extra.length > 0 ? `has ${listOf(extra)}, which the source has not.` : undefined;
}

function faultOfNesting(tokens: readonly Token[]): string | undefined {
  const seen = new Set<number>();
  const open: Mark[] = [];
  for (const mark of marksOf(tokens)) {
    if (mark.kind === 'close') {
      const opener = open.pop();
      if (opener?.id === mark.id && opener.letter === mark.letter) continue;
      return `has ${writeMark(mark)} where ${opener ? `${writeMark(opener)} must be closed first` : 'no pair is open'}.`;
    }
    if (seen.has(mark.id)) return `uses the number of ${writeMark(mark)} twice. Each mark stands once.`;
    if ((mark.kind === 'open') !== 'gc'.includes(mark.letter))
      return `has the mark numbered ${mark.id} in a form that no segment has. Write <g1>…</g1>, <x1/> or <o1/>.`;
    seen.add(mark.id);
    if (mark.kind === 'open') open.push(mark);
  }
  return open[0] && `never closes ${writeMark(open[0])}.`;
}

function faultOfPlaces(source: readonly Token[], target: readonly Token[]): string | undefined {
  if (sameStructure(source, target)) return undefined;
  const orderedOf = (tokens: readonly Token[]): string =>
    listOf(marksOf(tokens).flatMap((mark) => (mark.letter === 'o' ? [writeMark(mark)] : [])));
  if (orderedOf(source) !== orderedOf(target)) return `must keep these in their order: ${orderedOf(source)}.`;
  const emptied = /<([gc]\d+)>\s*<\/\1>/.exec(writeTokens(target));
  if (emptied) return `has no words between <${emptied[1]}> and </${emptied[1]}>.`;
  return 'moves a mark or all the words into or out of a pair. Each pair must hold the marks that it holds in the source.';
}

function marksOf(tokens: readonly Token[]): Mark[] {
  return tokens.filter((token) => typeof token !== 'string');
}

function listOf(marks: readonly string[]): string {
  return marks.slice(0, 20).join(', ');
}
