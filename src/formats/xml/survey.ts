import type { StartTag } from '../kit/tags.js';
import { CDATA_CLOSE, CDATA_OPEN } from '../kit/walker.js';
import { refuseBilingual } from './roots.js';
import { recordXml, type Replay } from './scan-xml.js';

export const HAS_TEXT = 1;
export const HAS_ELEMENTS = 2;

const BLANK = /\s*/y;

export interface XmlSurvey {
  root: StartTag;
  /** For each element, in the order of their start tags, `HAS_TEXT` and `HAS_ELEMENTS`. */
  contents: Uint8Array;
  replay: Replay;
}

/** A first pass over a document, since whether an element is inline may depend on text that comes after it. */
export function surveyXml(source: string): XmlSurvey {
  let root: StartTag | undefined;
  const contents = new Uint8Array(Math.ceil(source.length / '<a>'.length));
  const open: number[] = [];
  let count = 0;
  const text = (start: number, end: number): void => {
    BLANK.lastIndex = start;
    BLANK.test(source);
    if (BLANK.lastIndex < end) contents[open.at(-1)!]! |= HAS_TEXT;
  };
  const replay = recordXml(source, {
    enter(tag) {
      if (!root) refuseBilingual((root = tag));
      if (open.length > 0) contents[open.at(-1)!]! |= HAS_ELEMENTS;
      open.push(count++);
    },
    leave: () => open.pop(),
    text,
    cdata: (start, end) => text(start + CDATA_OPEN.length, end - CDATA_CLOSE.length),
    markup() {},
  });
  return { root: root!, contents, replay };
}
