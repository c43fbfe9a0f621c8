import { checkValueCount } from '../kit/limits.js';
import { attributeOf, type StartTag } from '../kit/tags.js';
import { localName } from './roots.js';
import { scanXml } from './scan-xml.js';

export interface ListedElement {
  /** Without its prefix. */
  name: string;
  tag: StartTag;
  parent: ListedElement | undefined;
  /** Where its end tag starts. */
  contentEnd: number;
  attribute: (name: string) => string | undefined;
}

/** Every element of a small document, such as a manifest, in the order of their start tags. */
export function listElements(source: string): ListedElement[] {
  const elements: ListedElement[] = [];
  let open: ListedElement | undefined;
  scanXml(source, {
    enter(tag) {
      const attribute = (name: string): string | undefined => attributeOf(tag, name);
      open = { name: localName(tag), tag, parent: open, contentEnd: tag.end, attribute };
      checkValueCount(elements.push(open));
    },
    leave(start) {
      open!.contentEnd = start;
      open = open!.parent;
    },
    text() {},
    cdata() {},
    markup() {},
  });
  return elements;
}
