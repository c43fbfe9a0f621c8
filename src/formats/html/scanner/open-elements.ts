import { checkDepth } from '../../kit/limits.js';
import { wordSet } from '../../kit/tags.js';
import { BLOCKS } from '../blocks.js';
import type { Namespace } from '../vocabulary.js';

export interface OpenElement {
  name: string;
  /** The offsets of its start tag. */
  start: number;
  end: number;
  /** The namespace of its children. */
  inside: Namespace;
  /** Its end tag came while a block inside it was still open. */
  ended: boolean;
  /** The depths of the nearest elements, this one included, that stop a search of each kind. */
  barriers: Barriers;
}

type Barriers = Record<'block' | 'item' | 'list' | 'scope' | 'table', number>;

// The sets follow https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements
const SCOPES = wordSet('applet caption table td th marquee object template select foreignobject desc');
const OTHER_SPECIAL = wordSet('applet button marquee object select template foreignobject desc');
/** These are shown as blocks, but unlike other blocks they are closed by the end tag of any element around them. */
const ORDINARY_BLOCKS = wordSet('dialog legend optgroup option');
const ITEM_MAY_CROSS = wordSet('address div p');
const KEEPS_P_OPEN = wordSet('body frame frameset head html legend optgroup option title');
const TABLE_PARTS = wordSet('caption col colgroup table tbody td tfoot th thead tr');
export const HEADINGS = wordSet('h1 h2 h3 h4 h5 h6');
export const FORMATTING = wordSet('a b big code em font i nobr s small strike strong tt u');
const IN_HEAD = wordSet('base basefont link meta noframes noscript script style template title');

const CELL = ['td', 'th', 'caption', 'colgroup'];
const SECTION = [...CELL, 'tr', 'tbody', 'thead', 'tfoot'];
const RUBY_PARTS = wordSet('rb rp rt rtc');
/** An open select ends at another control. */
const ENDS_SELECT = wordSet('input keygen textarea');
/** The open elements that a start tag ends, and how far up it looks for them. */
const ENDED_BY = new Map<string, [names: string[], barrier: keyof Barriers]>([
  ['li', [['li'], 'item']],
  ['dd', [['dd', 'dt'], 'item']],
  ['dt', [['dd', 'dt'], 'item']],
  ['td', [CELL, 'table']],
  ['th', [CELL, 'table']],
  ['tr', [[...CELL, 'tr'], 'table']],
  ['tbody', [SECTION, 'table']],
  ['thead', [SECTION, 'table']],
  ['tfoot', [SECTION, 'table']],
  ['caption', [SECTION, 'table']],
  ['colgroup', [SECTION, 'table']],
  ['col', [['td', 'th', 'caption', 'tr', 'tbody', 'thead', 'tfoot'], 'table']],
  ['option', [['option'], 'scope']],
  ['optgroup', [['option', 'optgroup'], 'scope']],
  ['button', [['button'], 'scope']],
  ['a', [['a'], 'block']],
  ['nobr', [['nobr'], 'block']],
]);
const MAY_END_OTHERS = new Set([...BLOCKS, ...RUBY_PARTS, ...ENDS_SELECT, ...ENDED_BY.keys()]);
const NO_BARRIERS: Barriers = { block: 0, item: 0, list: 0, scope: 0, table: 0 };

/** The stack of open elements. No question is answered by searching it, so depth costs nothing. */
export class OpenElements {
  readonly stack: OpenElement[] = [];
  private readonly depthsByName = new Map<string, number[]>();

  get current(): OpenElement | undefined {
    return this.stack[this.stack.length - 1];
  }

  push(name: string, start: number, end: number, inside: Namespace): void {
    const depth = this.stack.length;
    let barriers = this.current?.barriers ?? NO_BARRIERS;
    if (isSpecial(name)) {
      const isScope = SCOPES.has(name);
      barriers = {
        block: depth,
        item: ITEM_MAY_CROSS.has(name) ? barriers.item : depth,
        list: isScope || name === 'ol' || name === 'ul' ? depth : barriers.list,
        scope: isScope ? depth : barriers.scope,
        table: name === 'table' || name === 'template' ? depth : barriers.table,
      };
    }
    checkDepth(this.stack.push({ name, start, end, inside, ended: false, barriers }));
    const depths = this.depthsByName.get(name);
    if (depths) depths.push(depth);
    else this.depthsByName.set(name, [depth]);
  }

  pop(): OpenElement {
    const element = this.stack.pop()!;
    if (!element.ended) this.depthsByName.get(element.name)!.pop();
    return element;
  }

  /** Ends an element in the middle of the stack. It stays there, unfindable, until those above it have gone. */
  endInPlace(depth: number): void {
    const element = this.stack[depth]!;
    element.ended = true;
    this.depthsByName.get(element.name)!.pop();
  }

  /** The depth of the innermost such element if no barrier is in the way, else infinity. */
  find(name: string, barrier?: keyof Barriers): number {
    const depth = this.depthsByName.get(name)?.at(-1);
    return depth === undefined || (barrier && depth < this.current!.barriers[barrier]) ? Infinity : depth;
  }

  /** The depth of the element that an end tag closes, else infinity. */
  closedBy(name: string): number {
    if (this.current?.name === name && !this.current.ended) return this.stack.length - 1;
    if (name === 'template') return this.find(name);
    if (TABLE_PARTS.has(name)) return this.find(name, 'table');
    if (name === 'li') return this.find(name, 'list');
    // Only a button or the like can be open inside a paragraph, and it hides the paragraph.
    if (name === 'p') return this.find(name, 'block');
    return this.find(name, isSpecial(name) || name === 'dialog' ? 'scope' : 'block');
  }

  /** The depth of the outermost element that a start tag ends, else infinity. */
  endedBy(name: string): number {
    const current = this.current?.name;
    if (current === undefined) return Infinity;
    const top = this.stack.length - 1;
    if (current === 'head' && !IN_HEAD.has(name)) return top;
    if (!MAY_END_OTHERS.has(name)) return Infinity;
    if (RUBY_PARTS.has(name)) return this.endedByRubyPart(name);
    if (ENDS_SELECT.has(name)) return this.find('select', 'scope');
    if (name === 'hr' && this.find('select', 'scope') < top) return this.find('select') + 1;
    let depth = HEADINGS.has(name) && HEADINGS.has(current) ? top : Infinity;
    if (BLOCKS.has(name) && !KEEPS_P_OPEN.has(name)) depth = Math.min(depth, this.find('p', 'block'));
    const rule = ENDED_BY.get(name);
    if (rule) for (const ended of rule[0]) depth = Math.min(depth, this.find(ended, rule[1]));
    return depth;
  }

  private endedByRubyPart(name: string): number {
    if (this.find('ruby', 'scope') === Infinity) return Infinity;
    const staysOpen = name === 'rt' || name === 'rp' ? 'rtc' : undefined;
    const ends = ({ name }: OpenElement): boolean => RUBY_PARTS.has(name) && name !== staysOpen;
    let depth = this.stack.length;
    while (ends(this.stack[depth - 1]!)) depth--;
    return depth;
  }
}

function isSpecial(name: string): boolean {
  return BLOCKS.has(name) ? !ORDINARY_BLOCKS.has(name) : OTHER_SPECIAL.has(name);
}
