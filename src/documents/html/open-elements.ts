import { checkDepth } from '../limits.js';
import { wordSet } from '../tags.js';
import { BLOCKS, type Namespace } from './vocabulary.js';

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

type Barriers = Record<'block' | 'item' | 'scope' | 'table', number>;

// The sets follow https://html.spec.whatwg.org/multipage/parsing.html#the-stack-of-open-elements
const SCOPES = wordSet('applet caption table td th marquee object template select foreignobject desc');
const OTHER_SPECIAL = wordSet('applet button marquee object select template foreignobject desc');
const ITEM_MAY_CROSS = wordSet('address div p');
const KEEPS_P_OPEN = wordSet('body frame frameset head html legend optgroup option title');
const TABLE_PARTS = wordSet('caption col colgroup table tbody td tfoot th thead tr');
export const HEADINGS = wordSet('h1 h2 h3 h4 h5 h6');
export const FORMATTING = wordSet('a b big code em font i nobr s small strike strong tt u');
const IN_HEAD = wordSet('base basefont link meta noframes noscript script style template title');

const CELL = ['td', 'th', 'caption', 'colgroup'];
const SECTION = [...CELL, 'tr', 'tbody', 'thead', 'tfoot'];
const RUBY_TEXT = ['rt', 'rp', 'rb'];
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
  ['option', [['option'], 'scope']],
  ['optgroup', [['option', 'optgroup'], 'scope']],
  ['button', [['button'], 'scope']],
  ['a', [['a'], 'block']],
]);
const NO_BARRIERS: Barriers = { block: 0, item: 0, scope: 0, table: 0 };

/** The stack of open elements. Every question is answered without searching it, so depth costs nothing. */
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
      barriers = {
        block: depth,
        item: ITEM_MAY_CROSS.has(name) ? barriers.item : depth,
        scope: SCOPES.has(name) ? depth : barriers.scope,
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
    if (name === 'template') return this.find(name);
    if (TABLE_PARTS.has(name)) return this.find(name, 'table');
    return this.find(name, isSpecial(name) ? 'scope' : 'block');
  }

  /** The depth of the outermost element that a start tag ends, else infinity. */
  endedBy(name: string): number {
    const current = this.current?.name;
    if (current === undefined) return Infinity;
    const top = this.stack.length - 1;
    if (current === 'head' && !IN_HEAD.has(name)) return top;
    if (RUBY_TEXT.includes(name)) return RUBY_TEXT.includes(current) && this.find('ruby') < top ? top : Infinity;
    let depth = HEADINGS.has(name) && HEADINGS.has(current) ? top : Infinity;
    if (BLOCKS.has(name) && !KEEPS_P_OPEN.has(name)) depth = Math.min(depth, this.find('p', 'block'));
    const rule = ENDED_BY.get(name);
    if (rule) for (const ended of rule[0]) depth = Math.min(depth, this.find(ended, rule[1]));
    return depth;
  }
}

function isSpecial(name: string): boolean {
  return BLOCKS.has(name) || OTHER_SPECIAL.has(name);
}
