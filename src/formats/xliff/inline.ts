import { attributeOf, type StartTag, wordSet } from '../kit/tags.js';
import { localName } from '../xml/roots.js';

/** One stretch of a `source` or `target`. Offsets are the file's, and the tokens of an element leave no gap. */
export interface Token {
  /** A `word` is read as part of its sentence, a `control` must keep its order, and a `break` ends a segment. */
  kind: 'text' | 'cdata' | 'open' | 'close' | 'word' | 'control' | 'break';
  start: number;
  end: number;
  /** Of the element that this is, opens or closes. */
  tag?: StartTag;
  /** The texts within a code, such as the `alt` of an image. */
  subs?: Token[][];
}

/** These are empty, or hold the markup of the file that the text came from. */
const CODES = wordSet('x bx ex ph bpt ept it ut sc ec sm em cp');
export const ANGULAR_TAG = /^(START|CLOSE)_(.+?)(?:_\d+)?$/;
/** The walk recurses into a `sub`, so one that is deeper stays as it is. */
const DEEPEST_SUB = 16;

interface Frame {
  tag: StartTag;
  /** Where the element's own token goes. */
  outer: Token[] | undefined;
  /** Where those of its content go. Nowhere, inside a code. */
  inner: Token[] | undefined;
  token: Token;
  translate: boolean | undefined;
}

/** Turns the content of a `source` or `target` into tokens, and also that of a TMX `seg`, whose codes are much the same. */
export class InlineCollector {
  readonly tokens: Token[] = [];
  private readonly frames: Frame[] = [];

  constructor(
    private readonly translate: boolean,
    /** The `sm` markers that say whether to translate and have not met their `em`. They reach across a unit's segments. */
    private readonly markers: { id: string | undefined; translate: boolean }[],
  ) {}

  get depth(): number {
    return this.frames.length;
  }

  private get list(): Token[] | undefined {
    return this.frames.length > 0 ? this.frames.at(-1)!.inner : this.tokens;
  }

  enter(tag: StartTag): void {
    const name = localName(tag);
    const parent = this.frames.at(-1);
    const outer = this.list;
    const token: Token = { kind: kindOf(name, tag), start: tag.start, end: tag.end, tag };
    let inner = CODES.has(name) ? undefined : outer;
    if (name === 'sub' && parent && !outer && this.depth < DEEPEST_SUB) (parent.token.subs ??= []).push((inner = []));
    outer?.push(token);

    const flag = attributeOf(tag, 'translate');
    const own = attributeOf(tag, 'mtype') === 'protected' ? false : flag === undefined ? undefined : flag !== 'no';
    if (name === 'sm' && own !== undefined) this.markers.push({ id: attributeOf(tag, 'id'), translate: own });
    if (name === 'em') this.endMarker(attributeOf(tag, 'startRef'));
    this.frames.push({ tag, outer, inner, token, translate: own ?? parent?.translate });
  }

  leave(start: number, end: number): void {
    const { tag, outer, inner, token } = this.frames.pop()!;
    if (!outer) return;
    if (inner && start < end) {
      outer.push({ kind: token.kind === 'open' ? 'close' : token.kind, start, end, tag });
      return;
    }
    token.end = end;
    if (token.kind === 'open') token.kind = 'word';
  }

  characters(kind: 'text' | 'cdata' | 'control', start: number, end: number): void {
    const translate = this.frames.at(-1)?.translate ?? this.markers.at(-1)?.translate ?? this.translate;
    this.list?.push({ kind: translate || kind === 'control' ? kind : 'word', start, end });
  }

  private endMarker(id: string | undefined): void {
    const recent = Math.max(0, this.markers.length - 100);
    const at = this.markers.slice(recent).findLastIndex((marker) => marker.id === id);
    if (at >= 0) this.markers.splice(recent + at, 1);
  }
}

function kindOf(name: string, tag: StartTag): Token['kind'] {
  if (name === 'mrk' && attributeOf(tag, 'mtype') === 'seg') return 'break';
  if (isFixed(tag)) return 'control';
  if (!CODES.has(name)) return 'open';
  const isLineBreak = attributeOf(tag, 'ctype') === 'lb' || attributeOf(tag, 'subType') === 'xlf:lb';
  const isValue = (name === 'x' || name === 'ph') && !isLineBreak && !ANGULAR_TAG.test(attributeOf(tag, 'id') ?? '');
  return isValue ? 'word' : 'control';
}

function isFixed(tag: StartTag): boolean {
  return (attributeOf(tag, 'canReorder') ?? 'yes') !== 'yes';
}

/** What two codes share that stand for a start tag and its end tag, and which of the two this is. */
function halfOf(tag: StartTag): [key: string, starts: boolean] | undefined {
  const name = localName(tag);
  const id =
    attributeOf(tag, 'rid') ?? attributeOf(tag, 'startRef') ?? attributeOf(tag, 'id') ?? attributeOf(tag, 'i') ?? '';
  if (isFixed(tag)) return undefined;
  if (/^(?:bpt|bx|sc|ept|ex|ec)$/.test(name)) return [id, !name.startsWith('e')];
  const angular = name === 'x' ? ANGULAR_TAG.exec(id) : null;
  return angular ? [angular[2]!, angular[1] === 'START'] : undefined;
}

/** Makes a pair of two such codes where they nest properly, so that they move with the words between them. */
export function pairCodes(tokens: readonly Token[]): void {
  const open: { token: Token; key?: string }[] = [];
  for (const token of tokens) {
    const half = token.kind === 'control' && token.tag && !token.subs ? halfOf(token.tag) : undefined;
    if (token.kind === 'open' || half?.[1]) {
      open.push({ token, key: half?.[0] });
    } else if (token.kind === 'close') {
      while (open.pop()?.key !== undefined);
    } else if (half && open.at(-1)?.key === half[0]) {
      open.pop()!.token.kind = 'open';
      token.kind = 'close';
    }
  }
}
