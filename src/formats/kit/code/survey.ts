import { checkCodeCount } from '../limits.js';
import { countBelow } from '../places.js';
import { BRANCH, type Placeholder, type Standing, WORD } from '../standing.js';
import { type Decoded, firstMatch } from '../syntax.js';
import { CODE_BLOCK, standingOfTag, TEMPLATE_TAG } from '../templates.js';
import { findChoices } from './choices.js';
import { dialectOf } from './dialects.js';
import { LONE_TAGS, type LoneTag } from './lone-tags.js';
import { ANGLE_TAG, type Bracket, closedNamesOf, CODE_ELEMENT, WHOLE_MARKUP } from './written-tags.js';

/** A tag right after `<code>` is only quoted, as in a manual, and the prose up to its quoted end tag is no code. */
const CODE = new RegExp(`(?:(?=[{[<])(?<!<code>)(?:${CODE_BLOCK}|${CODE_ELEMENT}))`, 'g');
const SIGN_OF_CODE = /\{%|\{\{<|\{\/php|\[\/|<\/(?:mj-|cf|jsp:|i18n)/;
const TAGS_IN_TEXT = new RegExp(`(?<template>${TEMPLATE_TAG})|${WHOLE_MARKUP}|${ANGLE_TAG}`, 'y');
/** Where one may start. Trying the whole pattern at every character takes several times as long. */
const TAG_OPENING = /[${<@#*%[]/g;

/** What only a whole document shows about its code, since a reader hands on one line or text node at a time. */
export class Survey {
  readonly dialect: RegExp | undefined;
  /** Each list is in order and without overlaps. Offsets are the source's. */
  private readonly lists: Placeholder[][];
  private readonly closedNames: Partial<Record<Bracket, Set<string>>> = {};
  private readonly hasPartner = new Map<LoneTag, boolean>();

  constructor(
    private readonly source: string,
    isPlainText: boolean,
  ) {
    this.dialect = dialectOf(source);
    const lists = [findChoices(source), findCode(source), isPlainText ? findWrappedTags(source) : []];
    this.lists = lists.filter((list) => list.length > 0);
  }

  get hasFoundCode(): boolean {
    return this.dialect !== undefined || this.lists.length > 0;
  }

  readonly isClosed = (bracket: Bracket, name: string): boolean =>
    (this.closedNames[bracket] ??= closedNamesOf(this.source, bracket)).has(name);

  /** How a template's tag stands in this document. Undefined if it is prose here. */
  standingOf(tag: string): Standing | undefined {
    const lone = LONE_TAGS.find((each) => each.tag.test(tag));
    if (!lone) return standingOfTag(tag);
    if (!this.hasPartner.has(lone)) this.hasPartner.set(lone, lone.partner.test(this.source));
    return this.hasPartner.get(lone) ? standingOfTag(tag) : lone.alone;
  }

  /** The code that overlaps one decoded text, with offsets into that text. */
  within(decoded: Decoded): Placeholder[] {
    const found: Placeholder[] = [];
    if (this.lists.length === 0) return found;
    const { length } = decoded.text;
    const [from, to] = [decoded.sourceOffset(0), decoded.sourceOffset(length)];
    const indexOf = (offset: number): number => countBelow(offset, length, (index) => decoded.sourceOffset(index));
    for (const list of this.lists) {
      let at = countBelow(from + 1, list.length, (index) => list[index]!.end);
      for (let next = list[at]; next && next.start < to; next = list[++at]) {
        const [start, end] = [indexOf(next.start), indexOf(next.end)];
        // Code that goes on outside this text ends the segment, or an engine could move words into it.
        const standing = next.start < from || next.end > to ? BRANCH : next.standing;
        if (start < end) found.push({ ...next, start, end, standing });
      }
    }
    return found;
  }
}

function findCode(source: string): Placeholder[] {
  const found: Placeholder[] = [];
  if (!SIGN_OF_CODE.test(source)) return found;
  for (const { index, 0: code } of source.matchAll(CODE)) {
    const standing = code.startsWith('[') ? WORD : code.startsWith('<') ? BRANCH : standingOfTag(code);
    checkCodeCount(found.push({ start: index, end: index + code.length, standing }));
  }
  return found;
}

/** The tags that run over several lines or columns. */
function findWrappedTags(source: string): Placeholder[] {
  const found: Placeholder[] = [];
  if (!/[\r\n\t]/.test(source) || !/[{<@#]|\[%|%%/.test(source)) return found;
  for (let opening = firstMatch(TAG_OPENING, source); opening; opening = TAG_OPENING.exec(source)) {
    const match = firstMatch(TAGS_IN_TEXT, source, opening.index);
    if (!match) continue;
    const { index, 0: tag, groups } = match;
    TAG_OPENING.lastIndex = index + tag.length;
    if (!/[\r\n\t]/.test(tag) || groups!.rest?.includes('=') === false) continue;
    const standing = groups!.template ? standingOfTag(tag) : BRANCH;
    checkCodeCount(found.push({ start: index, end: index + tag.length, standing }));
  }
  return found;
}
