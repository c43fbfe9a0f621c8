import type { Contexts } from '../kit/contexts.js';
import type { ElementContexts } from '../kit/element-contexts.js';
import { scanHtml } from './scanner/scan-html.js';

export function findContexts(source: string, elements: ElementContexts): Contexts {
  scanHtml(source, {
    enter: (tag) => elements.enter(tag),
    leave: (start) => elements.leave(start),
    abandon: (_element, offset) => elements.leave(offset),
    strayEndTag() {},
    text() {},
    cdata() {},
    comment() {},
  });
  return elements.contexts;
}
