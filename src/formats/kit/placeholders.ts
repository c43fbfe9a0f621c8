import { isPositional, matchPlaceholders, mayBeProse, SIGN_OF_PLACEHOLDER } from '../../core/placeholders.js';
import { TermMatcher } from '../../core/terms.js';
import type { DocumentOptions } from '../document.js';
import { QUOTATION } from './code/choices.js';
import { BRANCH_IN_URL, LITERAL, SIGN_OF_LITERAL, TEX, urlLength } from './code/literals.js';
import { Survey } from './code/survey.js';
import { readWrittenTag, SIGN_OF_WRITTEN_TAG, WRITTEN_TAG } from './code/written-tags.js';
import { checkRunLength } from './limits.js';
import { BRANCH, CONTROL, ORDERED_WORD, type Placeholder, WORD } from './standing.js';
import { type Decoded, firstMatch, KEPT_BRANCH, KEPT_CONTROL, KEPT_WORD, type Syntax } from './syntax.js';
import { SIGN_OF_TEMPLATE, TEMPLATE_TAG } from './templates.js';

/** Gives the placeholders of one text of a document, in order and without overlaps. */
export type FindPlaceholders = (source: string, decoded: Decoded, syntax: Syntax) => Placeholder[];

/** For a character class. Engines drop or refuse control characters, such as those that colour a terminal. */
const KEPT_CHARACTERS = String.raw`\0-\x08\x0E-\x1F${KEPT_WORD}${KEPT_CONTROL}${KEPT_BRANCH}`;
const ALWAYS_KEPT = new RegExp(String.raw`\x1B\[[\d;]{0,20}m|[${KEPT_CHARACTERS}]`, 'g');
// TeX is looked for along with templates, because each can hold what looks like the other.
const TEMPLATE = new RegExp(`(?<value>${BRANCH_IN_URL}|${TEX})|${TEMPLATE_TAG}`, 'g');
const SIGN_OF_TEMPLATE_OR_TEX = new RegExp(`${SIGN_OF_TEMPLATE.source}|[\\\\$]`);
/** Most prose has none of these, and is spared every search. */
const SIGN_OF_SYNTAX = new RegExp(
  [SIGN_OF_TEMPLATE_OR_TEX, SIGN_OF_WRITTEN_TAG, SIGN_OF_LITERAL, SIGN_OF_PLACEHOLDER]
    .map(({ source }) => source)
    .join('|'),
);

/** But for `www.`, all that those patterns find holds one of these, which are five times as quick to look for. */
const SIGN_CHARACTER = new RegExp(String.raw`[${KEPT_CHARACTERS}#$%&*:<=@[\\\]_\x60{-]`);

const matchers = new WeakMap<readonly string[], TermMatcher<undefined>>();

/** Serves one document, and surveys its source when it is first asked. */
export function placeholderFinder(options: DocumentOptions): FindPlaceholders {
  const terms = options.keepTerms && matcherOf(options.keepTerms);
  const surveys = new Map<string, Survey>();
  const surveyOf = (source: string, { plain = false }: Syntax): Survey => {
    let survey = surveys.get(source);
    if (!survey) surveys.set(source, (survey = new Survey(source, plain)));
    return survey;
  };
  return (source, decoded, syntax) => {
    const { text } = decoded;
    const survey = options.protectPlaceholders === false ? undefined : surveyOf(source, syntax);
    if (!terms && !survey?.hasFoundCode && !hasSignCharacter(text)) return [];

    const findings = new Findings(text);
    findings.search(ALWAYS_KEPT, ([kept]) => ({
      standing: kept === KEPT_WORD ? WORD : kept === KEPT_BRANCH ? BRANCH : CONTROL,
    }));
    if (survey) findSyntax(findings, decoded, survey);
    for (const { start, end } of terms?.find(text) ?? []) findings.found.push({ start, end, standing: WORD });
    return joinOverlaps(findings.found);
  };
}

/** Every item of a job has the same list, so its matcher is built once. */
function matcherOf(terms: readonly string[]): TermMatcher<undefined> {
  if (!matchers.has(terms)) matchers.set(terms, new TermMatcher(terms.map((term) => [term, undefined])));
  return matchers.get(terms)!;
}

/** From the outermost syntax to the innermost: a tag may hold a template's value, and a URL may hold either. */
function findSyntax(findings: Findings, decoded: Decoded, survey: Survey): void {
  const surveyed = joinOverlaps(survey.within(decoded));
  findings.add(surveyed);
  if (surveyed.some(({ leadsTo }) => leadsTo)) {
    findings.search(QUOTATION, ([quoted]) => (quoted === "''" ? undefined : { standing: WORD }));
  }
  if (!survey.dialect && !(hasSignCharacter(findings.rest) && SIGN_OF_SYNTAX.test(findings.rest))) return;

  if (SIGN_OF_TEMPLATE_OR_TEX.test(findings.rest)) {
    findings.search(TEMPLATE, ({ 0: tag, groups }) => {
      const standing = groups!.value ? WORD : survey.standingOf(tag);
      return standing && { standing };
    });
  }
  if (survey.dialect) findings.search(survey.dialect, ({ groups }) => ({ standing: groups!.branch ? BRANCH : WORD }));
  if (SIGN_OF_WRITTEN_TAG.test(findings.rest)) {
    findings.search(WRITTEN_TAG, (match) => readWrittenTag(match, survey.isClosed));
  }
  if (SIGN_OF_LITERAL.test(findings.rest)) {
    findings.search(LITERAL, ({ 0: literal, index, groups }) => ({
      standing: WORD,
      end: index + (groups!.url ? urlLength(literal) : literal.length),
    }));
  }
  const { rest } = findings;
  for (const match of matchPlaceholders(rest)) {
    if (mayBeProse(rest, match)) continue;
    const { start, raw } = match;
    findings.found.push({ start, end: start + raw.length, standing: isPositional(match) ? ORDERED_WORD : WORD });
  }
}

function hasSignCharacter(text: string): boolean {
  return SIGN_CHARACTER.test(text) || text.includes('www.');
}

type Finding = Pick<Placeholder, 'standing'> & Partial<Placeholder>;

class Findings {
  readonly found: Placeholder[] = [];

  /** `rest` is the text with what has been found blanked out, so that a later search cannot start inside it. */
  constructor(public rest: string) {}

  search(pattern: RegExp, read: (match: RegExpExecArray) => Finding | undefined): void {
    const found: Placeholder[] = [];
    for (let match = firstMatch(pattern, this.rest); match; match = pattern.exec(this.rest)) {
      const finding = read(match);
      if (finding) checkRunLength(found.push({ start: match.index, end: pattern.lastIndex, ...finding }));
    }
    this.add(found);
  }

  add(found: readonly Placeholder[]): void {
    if (found.length === 0) return;
    let [blanked, position] = ['', 0];
    for (const next of found) {
      const blank = next.standing.divides ? KEPT_BRANCH : next.standing.word ? KEPT_WORD : KEPT_CONTROL;
      blanked += this.rest.slice(position, next.start) + blank.repeat(next.end - next.start);
      position = next.end;
      this.found.push(next);
    }
    this.rest = blanked + this.rest.slice(position);
  }
}

/** What lies inside another is part of it. */
function joinOverlaps(found: Placeholder[]): Placeholder[] {
  if (found.length < 2) return found;
  const joined: Placeholder[] = [];
  for (const next of found.sort((one, other) => one.start - other.start || other.end - one.end)) {
    const last = joined.at(-1);
    if (!last || next.start >= last.end) {
      joined.push(next);
    } else if (next.end > last.end) {
      last.end = next.end;
      if (next.standing.ordered) Object.assign(last, { standing: BRANCH, pair: undefined, leadsTo: next.leadsTo });
    }
  }
  return joined;
}
