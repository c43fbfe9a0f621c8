import { decodeXML } from 'entities/decode';
import type { SegmentContext } from '../document.js';
import type { Contexts } from '../kit/contexts.js';
import { ElementContexts } from '../kit/element-contexts.js';
import { attributeOf, type StartTag } from '../kit/tags.js';
import { scanXml } from './scan-xml.js';

/** The paths of the elements that name a resource, in Android's files and in RESX. */
const RESOURCE = /^(?:resources\/(?:string|plurals|string-array)|root\/data)$/;

/** Besides roles, a resource's name is its key, and its comment is its note. */
export function findContexts(source: string): Contexts {
  const elements = new ElementContexts();
  const path: string[] = [];
  let resource: SegmentContext | undefined;
  let items = 0;
  /** An Android string's comment stands before it, on a line of its own. */
  let comment: string | undefined;

  function contextOf(tag: StartTag): SegmentContext | undefined {
    if (path.length === 2) {
      const key = RESOURCE.test(path.join('/')) ? attributeOf(tag, 'name') : undefined;
      const note = path[0] === 'resources' ? comment : undefined;
      items = 0;
      resource = key === undefined ? undefined : { key, ...(note && { note }) };
      return resource;
    }
    if (!resource || path.length !== 3 || tag.name !== 'item') return undefined;
    return { key: `${resource.key}[${attributeOf(tag, 'quantity') ?? items++}]` };
  }

  scanXml(source, {
    enter(tag) {
      path.push(tag.name);
      elements.enter(tag, contextOf(tag));
      comment = undefined;
    },
    leave(start) {
      path.pop();
      elements.leave(start);
      comment = undefined;
    },
    text(start, end) {
      if (resource && path.length === 3 && path[2] === 'comment')
        resource.note = decodeXML(source.slice(start, end)).trim();
    },
    cdata() {},
    markup(start, end) {
      const ownsLine = /[\r\n][ \t]*$/.test(source.slice(Math.max(0, start - 80), start));
      comment = ownsLine && source.startsWith('<!--', start) ? source.slice(start + 4, end - 3).trim() : undefined;
    },
  });
  return elements.contexts;
}
