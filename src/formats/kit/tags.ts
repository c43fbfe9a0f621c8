import type { DocumentOptions } from '../document.js';
import type { Syntax } from './syntax.js';

/** A start tag of HTML or XML. */
export interface StartTag {
  name: string;
  start: number;
  end: number;
  attributes: readonly { name: string; value: string }[];
  /** Where an attribute's value is in the source. Undefined if the tag lacks the attribute, or it has no value. */
  locate(name: string): AttributeValue | undefined;
}

export interface AttributeValue {
  /** Both inside the quotes. */
  start: number;
  end: number;
  syntax: Syntax;
}

export function attributeOf(tag: StartTag, name: string): string | undefined {
  for (const attribute of tag.attributes) if (attribute.name === name) return attribute.value;
  return undefined;
}

/** Where a new attribute goes: last if the tag ends with a quoted value, else first, and so in no template's branch. */
export function offsetForAttribute(source: string, tag: StartTag): number {
  const last = tag.attributes.at(-1);
  const place = last && tag.locate(last.name);
  const endsTag = place && /^["']\s*\/?>$/.test(source.slice(place.end, tag.end));
  return endsTag ? place.end + 1 : tag.start + 1 + tag.name.length;
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

type NameList = 'skipElements' | 'inlineElements' | 'blockElements' | 'translateAttributes';

/** The names that a job's options list, in lower case. */
export type JobNames = Record<NameList, ReadonlySet<string>>;

const prepared = new WeakMap<DocumentOptions, JobNames>();

export function jobNames(options: DocumentOptions): JobNames {
  let names = prepared.get(options);
  if (!names) {
    const setOf = (list: NameList): Set<string> => new Set(options[list]?.map((name) => name.toLowerCase()));
    names = {
      skipElements: setOf('skipElements'),
      inlineElements: setOf('inlineElements'),
      blockElements: setOf('blockElements'),
      translateAttributes: setOf('translateAttributes'),
    };
    prepared.set(options, names);
  }
  return names;
}
