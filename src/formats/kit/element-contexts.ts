import type { SegmentContext } from '../document.js';
import { Contexts } from './contexts.js';
import type { StartTag } from './tags.js';

const ROLES = new Map([
  ...['title', 'button', 'label', 'option', 'caption'].map((name) => [name, name] as const),
  ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'th', 'legend'].map((name) => [name, 'heading'] as const),
  ['figcaption', 'caption'],
]);
/** Finding an attribute's value takes a search of its tag, so a tag with thousands would take quadratic time. */
const MAX_ATTRIBUTES = 50;

/** Contexts from the elements of HTML or XML. An attribute's text has the attribute's name as its role, but `title` is a document's. */
export class ElementContexts {
  readonly contexts = new Contexts();
  /** For each open element, whether it gives a context. */
  private readonly open: boolean[] = [];

  enter(tag: StartTag, context = roleOf(tag)): void {
    for (const { name } of tag.attributes.slice(0, MAX_ATTRIBUTES)) {
      const value = tag.locate(name);
      if (!value) continue;
      this.contexts.open(value.start, { role: name === 'title' ? 'tooltip' : name });
      this.contexts.close(value.end);
    }
    if (context) this.contexts.open(tag.end, context);
    this.open.push(context !== undefined);
  }

  leave(offset: number): void {
    if (this.open.pop()) this.contexts.close(offset);
  }
}

function roleOf({ name }: StartTag): SegmentContext | undefined {
  const role = ROLES.get(name);
  return role === undefined ? undefined : { role };
}
