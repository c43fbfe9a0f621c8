import { foreignContent, type Token, type TokenHandler, TokenizerMode } from 'parse5';
import { firstMatch } from '../../kit/syntax.js';
import { attributeOf, type AttributeValue, type StartTag, wordSet } from '../../kit/tags.js';
import { attributeSyntaxAfter } from '../syntaxes.js';
import { FRONT_MATTER, maskTemplates } from '../templates/mask-templates.js';
import { isOnSkipList, type Namespace } from '../vocabulary.js';
import { type LocatedAttribute, MarkupTokenizer } from './markup-tokenizer.js';
import { FORMATTING, HEADINGS, type OpenElement, OpenElements } from './open-elements.js';

/** Elements are entered and left in a proper nesting, whatever the source does. */
export interface HtmlListener {
  /** A stray end tag will be given its start tag, so it first ends whatever that start tag would end. */
  supplyingStartTags?: boolean;
  enter(tag: StartTag, namespace: Namespace): void;
  /** The end tag is empty for an element that takes none. */
  leave(start: number, end: number): void;
  /** The innermost element ends at `offset`, without an end tag. */
  abandon(element: OpenElement, offset: number): void;
  /** An end tag that closes nothing. `misnested` is the element it was meant for, if a block stands in the way. */
  strayEndTag(name: string, start: number, end: number, misnested?: { element: OpenElement; before: number }): void;
  text(start: number, end: number): void;
  cdata(start: number, end: number): void;
  /** A comment or a doctype. */
  comment(start: number, end: number): void;
}

export const VOID = wordSet(
  'area base basefont bgsound br col embed frame hr image img input keygen link meta param source track wbr',
);
type Mode = (typeof TokenizerMode)[keyof typeof TokenizerMode];
const TEXT_MODES = new Map<string, Mode>([
  ['title', TokenizerMode.RCDATA],
  ['textarea', TokenizerMode.RCDATA],
  ['script', TokenizerMode.SCRIPT_DATA],
  ['plaintext', TokenizerMode.PLAINTEXT],
  ...['style', 'iframe', 'xmp', 'noembed', 'noframes', 'noscript'].map((name): [string, Mode] => [
    name,
    TokenizerMode.RAWTEXT,
  ]),
]);
const HOLDS_HTML = { svg: wordSet('foreignobject desc title'), mathml: wordSet('mi mo mn ms mtext annotation-xml') };
const BEFORE_VALUE = /[ \t\r\n\f]*=[ \t\r\n\f]*/y;
const UNQUOTED_VALUE = /[^ \t\r\n\f>]*/y;
const TEXT_THEN_END_TAG = /[^<]*<\/([a-z]+)>/iy;
const CDATA_SECTION = /<!\[CDATA\[[^]*?(\]\]>|$)/g;

/**
 * Takes the ranges of tags and comments from parse5's tokenizer; text is the gaps between them. parse5's tree is of no
 * use here: it moves, merges and clones nodes, so splicing by its offsets loses content.
 */
export function scanHtml(source: string, listener: HtmlListener): void {
  if (source.includes('<') || FRONT_MATTER.test(source)) new Scanner(maskTemplates(source), listener).scan();
  else listener.text(0, source.length);
}

class Scanner implements TokenHandler {
  readonly onParseError = null;
  private readonly tokenizer = new MarkupTokenizer({ sourceCodeLocationInfo: true }, this);
  private readonly open = new OpenElements();
  private position = 0;
  private inRawText = false;
  /** Written as XML, so `<a/>` is empty and CDATA is text. */
  private xhtml: boolean;

  constructor(
    private readonly html: string,
    private readonly listener: HtmlListener,
  ) {
    this.xhtml = html.startsWith('<?xml');
  }

  scan(): void {
    const { html } = this;
    this.tokenizer.write(html, true);
    // The tokenizer drops a tag that the end of the input cuts off.
    const cutOff = this.inRawText ? null : firstMatch(/<\/?[a-z]|<\/$/gi, html, this.position);
    const end = cutOff?.index ?? html.length;
    this.textUpTo(end);
    this.abandonFrom(0, end);
  }

  onStartTag(token: Token.TagToken): void {
    const { open } = this;
    const { tagName: name, attrs: attributes } = token;
    const start = this.reach(token);
    const end = this.position;
    if (this.namespace !== 'html' && foreignContent.causesExit(token)) this.leaveForeignContent(start);
    const around = this.namespace;
    if (around === 'html') this.abandonFrom(open.endedBy(name), start);
    const namespace = around !== 'html' ? around : name === 'svg' ? 'svg' : name === 'math' ? 'mathml' : 'html';
    const tag: StartTag = { name, start, end, attributes, locate: (attribute) => this.locate(token, attribute) };
    if (name === 'html' && attributeOf(tag, 'xmlns')) this.xhtml = true;

    this.listener.enter(tag, namespace);
    if (namespace === 'html' ? this.isEmpty(token, end) : token.selfClosing) {
      this.listener.leave(end, end);
    } else {
      open.push(name, start, end, namespace !== 'html' && HOLDS_HTML[namespace].has(name) ? 'html' : namespace);
      const mode = namespace === 'html' ? TEXT_MODES.get(name) : undefined;
      if (mode !== undefined) this.tokenizer.state = mode;
      this.inRawText = mode !== undefined;
    }
    this.allowCdata();
  }

  onEndTag(token: Token.TagToken): void {
    const { open } = this;
    const name = token.tagName;
    const start = this.reach(token);
    const end = this.position;
    this.inRawText = false;
    const depth = name === 'svg' || name === 'math' ? open.find(name, 'scope') : open.closedBy(name);
    if (depth < Infinity) {
      this.abandonFrom(depth + 1, start);
      open.pop();
      this.listener.leave(start, end);
    } else {
      this.strayEndTag(name, start, end);
    }
    while (open.current?.ended) this.listener.abandon(open.pop(), end);
    this.allowCdata();
  }

  onComment(token: Token.CommentToken | Token.DoctypeToken): void {
    const start = this.reach(token);
    const end = this.position;
    // A comment that never ends would swallow any end tag put after it.
    if (end === this.html.length && !this.html.endsWith(this.html.startsWith('<!--', start) ? '-->' : '>'))
      this.abandonFrom(0, start);
    this.listener.comment(start, end);
  }

  onDoctype(token: Token.DoctypeToken): void {
    this.onComment(token);
  }

  onCharacter(): void {}
  onNullCharacter(): void {}
  onWhitespaceCharacter(): void {}
  onEof(): void {}

  private get namespace(): Namespace {
    return this.open.current?.inside ?? 'html';
  }

  private allowCdata(): void {
    this.tokenizer.inForeignNode = this.xhtml || this.namespace !== 'html';
  }

  private strayEndTag(name: string, start: number, end: number): void {
    const { open } = this;
    if (name === 'p' || name === 'br') this.leaveForeignContent(start);
    // Any heading's end tag closes any other.
    if (HEADINGS.has(name))
      this.abandonFrom(Math.min(...[...HEADINGS].map((other) => open.find(other, 'scope'))), start);
    const depth = FORMATTING.has(name) ? open.find(name, 'scope') : Infinity;
    if (depth === Infinity) {
      if (this.listener.supplyingStartTags && !VOID.has(name)) this.makeRoomFor(name, start);
      return this.listener.strayEndTag(name, start, end);
    }
    open.endInPlace(depth);
    this.listener.strayEndTag(name, start, end, { element: open.stack[depth]!, before: open.stack[depth + 1]!.start });
  }

  private makeRoomFor(name: string, offset: number): void {
    const { open } = this;
    this.leaveForeignContent(offset);
    if (name === 'html' || name === 'body') {
      if (open.find(name) === Infinity) this.abandonFrom(open.stack[0]?.name === 'html' ? 1 : 0, offset);
    }
    this.abandonFrom(open.endedBy(name), offset);
  }

  private isEmpty({ tagName: name, selfClosing }: Token.TagToken, end: number): boolean {
    if (!VOID.has(name)) return selfClosing && this.closesItself(name, end);
    // `<source>text</source>` has no content to a browser, but it has to its author, and that is never sent.
    return !isOnSkipList(name) || firstMatch(TEXT_THEN_END_TAG, this.html, end)?.[1]!.toLowerCase() !== name;
  }

  /**
   * A browser ignores the slash, and would take the rest of the page for a title or a script. The author meant an
   * empty element unless its end tag does follow.
   */
  private closesItself(name: string, end: number): boolean {
    if (!TEXT_MODES.has(name) && name !== 'template' && name !== 'datalist') return this.xhtml;
    return !firstMatch(new RegExp(`<(/?)${name}[\\s/>]`, 'gi'), this.html, end)?.[1];
  }

  /** Reports the text before a token, moves past the token, and gives its start. */
  private reach({ location }: Token.Token): number {
    this.textUpTo(location!.startOffset);
    // An unclosed comment ends one past the input.
    this.position = Math.min(location!.endOffset, this.html.length);
    return location!.startOffset;
  }

  private textUpTo(end: number): void {
    const start = this.position;
    if (start >= end) return;
    let position = start;
    if (this.tokenizer.inForeignNode && !this.inRawText && this.html.indexOf('<', start) < end) {
      for (const section of this.html.slice(start, end).matchAll(CDATA_SECTION)) {
        this.listener.text(position, start + section.index);
        position = start + section.index + section[0].length;
        if (section[1]) this.listener.cdata(start + section.index, position);
        else this.listener.comment(start + section.index, position);
      }
    }
    this.listener.text(position, end);
  }

  private leaveForeignContent(offset: number): void {
    while (this.namespace !== 'html') this.listener.abandon(this.open.pop(), offset);
  }

  private abandonFrom(depth: number, offset: number): void {
    while (this.open.stack.length > depth) this.listener.abandon(this.open.pop(), offset);
  }

  private locate(token: Token.TagToken, name: string): AttributeValue | undefined {
    const { html } = this;
    const start = (token.attrs as LocatedAttribute[]).find((attribute) => attribute.name === name)?.start;
    if (start === undefined || !firstMatch(BEFORE_VALUE, html, start + name.length)) return undefined;
    const first = BEFORE_VALUE.lastIndex;
    const quote = html[first]!;
    const syntax = attributeSyntaxAfter(quote);
    if (quote === '"' || quote === "'") return { start: first + 1, end: html.indexOf(quote, first + 1), syntax };
    const value = firstMatch(UNQUOTED_VALUE, html, first)![0];
    // Masked from end to end, the value is a template's expression.
    return /^_*$/.test(value) ? undefined : { start: first, end: first + value.length, syntax };
  }
}
