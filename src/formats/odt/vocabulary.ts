import { attributeOf, type StartTag, wordSet } from '../kit/tags.js';

// https://docs.oasis-open.org/office/OpenDocument/v1.3/os/part3-schema/OpenDocument-v1.3-os-part3-schema.html

export const PARAGRAPHS = wordSet('text:p text:h');

/** Besides paragraphs, the elements whose text is prose, with their roles. */
export const LABELS = new Map([
  ['svg:title', 'alt'],
  ['svg:desc', 'alt'],
  ['table:title', 'alt'],
  ['table:desc', 'alt'],
  ['text:index-title-template', 'heading'],
  ['text:note-continuation-notice-forward', 'label'],
  ['text:note-continuation-notice-backward', 'label'],
  ['text:ruby-text', 'label'],
  ['dc:title', 'title'],
  ['dc:subject', 'title'],
  ['dc:description', 'description'],
  ['meta:keyword', 'keyword'],
]);

/** They lie around words of a sentence. */
export const PAIRS = wordSet('text:span text:a text:meta text:ruby text:ruby-base loext:content-control');

/** Empty elements that mark where a stretch starts and ends, and the attributes that tell which belong together. */
export const RANGE_MARK =
  /^text:(change|bookmark|reference-mark|(?:toc|alphabetical-index|user-index)-mark)-(start|end)$/;
export const RANGE_IDS = ['text:change-id', 'text:name', 'text:id'];

/** Empty elements that mark a place, and show nothing. */
const POINTS = wordSet(`text:change text:bookmark text:reference-mark text:toc-mark text:alphabetical-index-mark
  text:user-index-mark office:annotation-end field:fieldmark-start field:fieldmark-separator field:fieldmark-end`);

/** They stand within a sentence without being part of it. So does every drawing. */
export const ASIDES = wordSet('text:note office:annotation text:ruby-text loext:list-item');

const UNREAD = wordSet('text:tracked-changes text:note-citation text:number office:scripts office:binary-data');

/** Fields that show words which a person typed, there or in a heading or a property that is translated too. */
const SHOWS_PROSE = wordSet('text:title text:subject text:description text:keywords text:text-input text:placeholder');
const REFERENCES = wordSet('text:bookmark-ref text:reference-ref text:sequence-ref');

export const PROSE_ATTRIBUTES = new Map<string, readonly string[]>([
  ['text:a', ['office:title']],
  ['draw:a', ['office:title']],
  ['loext:list-item', ['loext:display-text']],
  ['table:table-cell', ['office:string-value']],
  ['text:toc-mark', ['text:string-value']],
  ['text:user-index-mark', ['text:string-value']],
  ['text:alphabetical-index-mark', ['text:string-value', 'text:key1', 'text:key2']],
  ['text:alphabetical-index-mark-start', ['text:key1', 'text:key2']],
  ['text:outline-level-style', ['style:num-prefix']],
  ['text:list-level-style-number', ['style:num-prefix']],
  ...['form:button', 'form:checkbox', 'form:radio', 'form:fixed-text', 'form:frame'].map((name): [string, string[]] => [
    name,
    ['form:label', 'form:title'],
  ]),
]);

/** Deleted text, and cells whose text only shows a number, a date or a formula's result. */
export function isUnread(tag: StartTag): boolean {
  if (tag.name !== 'table:table-cell') return UNREAD.has(tag.name);
  const type = attributeOf(tag, 'office:value-type') ?? 'string';
  return type !== 'string' || attributeOf(tag, 'table:formula') !== undefined;
}

export function showsProse(field: StartTag): boolean {
  if (field.name === 'text:chapter') return /name/.test(attributeOf(field, 'text:display') ?? 'name');
  if (!REFERENCES.has(field.name)) return SHOWS_PROSE.has(field.name);
  return /^(?:text|caption|category-and-value)$/.test(attributeOf(field, 'text:reference-format') ?? 'text');
}

export function isMarker(name: string): boolean {
  return POINTS.has(name) || RANGE_MARK.test(name);
}
