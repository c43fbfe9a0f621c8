import type { DocumentOptions } from '../document.js';
import { jobNames, type StartTag } from '../tags.js';
import type { Treatment, Walker } from '../walker.js';
import { isReadableAttribute, isWantedDescription } from './vocabulary.js';

/**
 * Enters an element and reads the attributes that people read, and those that the job names. `htmlName` is its name
 * if it belongs to HTML or SVG. Returns whether the element is open to translation.
 */
export function enterElement(
  walker: Walker,
  tag: StartTag,
  treatment: Treatment,
  options: DocumentOptions,
  htmlName?: string,
): boolean {
  const read = (name: string): void => {
    const value = tag.locate(name);
    if (value) walker.attributeValue(value.start, value.end, value.syntax);
  };
  if (htmlName === 'meta' && walker.translating && isWantedDescription(tag, options)) read('content');
  if (!walker.enter(tag.start, tag.end, treatment)) return false;
  const { translateAttributes } = jobNames(options);
  for (const { name } of tag.attributes) {
    const named = translateAttributes.size > 0 && translateAttributes.has(name.toLowerCase());
    if (named || (htmlName && isReadableAttribute(name, htmlName, tag))) read(name);
  }
  return true;
}
