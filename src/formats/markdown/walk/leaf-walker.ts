import { hasLetters } from '../../../core/marks.js';
import { BLOCKS } from '../../html/blocks.js';
import type { ElementContexts } from '../../kit/element-contexts.js';
import type { MarkupReading } from '../../kit/markup-reading.js';
import { firstMatch, type Syntax } from '../../kit/syntax.js';
import { jobNames } from '../../kit/tags.js';
import { standingOfTag } from '../../kit/templates.js';
import type { Layout } from '../../kit/walker.js';
import type { Leaf } from '../parse/leaves.js';
import { Parsing } from '../parse/parsing.js';
import { findLinkTitle, type Inline, scanInlines } from '../parse/scan-inlines.js';
import { closedShortcodes, proseParameters } from '../parse/shortcodes.js';
import type { FragileMarkup } from '../write/atoms.js';
import type { KeptLabels } from '../write/kept-labels.js';
import { LINK_TITLES, PARAMETER } from '../write/syntaxes.js';
import { Elements, isComponent, startTagOf } from './elements.js';
import { isEmpty, pairTags } from './pair-tags.js';

/** Where the findings of a walk go. Text in a shortcode's parameter has only the first two. */
export interface Findings {
  reading: MarkupReading;
  contexts: ElementContexts;
  fragile?: FragileMarkup;
  labels?: KeptLabels;
}

const TAKE_ATTRIBUTES = new Set<Inline['kind']>(['close', 'linkEnd', 'imageEnd', 'code', 'emoji']);
/** A critic's comment is no part of its sentence, and an engine would mix the old and new words of a replacement. */
const SPANS_APART: Partial<Record<string, Layout>> = { '{>>': 'aside', '{~~': 'word' };
const ENDS_LINE = /[ \t]*(?:$|\n(?![ \t]*\p{Ll}))/uy;

/** Hands the segmenter the text and inline syntax of each leaf. */
export class LeafWalker {
  readonly elements: Elements;
  private readonly source: string;
  private closedShortcodes: Set<string> | undefined;
  private leaf!: Leaf;
  private paired: ReadonlySet<Inline> = new Set();
  /** The pairs that are open within the leaf. */
  private readonly opened: Inline[] = [];

  constructor(
    private readonly findings: Findings,
    private readonly parsing: Parsing,
  ) {
    this.source = findings.reading.source;
    this.elements = new Elements(findings.reading, findings.contexts);
  }

  walk(leaf: Leaf, inlines: readonly Inline[], syntax: Syntax): void {
    const { elements } = this;
    this.leaf = leaf;
    if (inlines.some(({ tag, shortcode }) => tag ?? shortcode)) this.paired = pairTags(inlines, this.parsing.isMdx);
    elements.use(syntax);
    let position = leaf.start;
    for (let index = 0; index < inlines.length; index++) {
      const inline = inlines[index]!;
      const next = inlines[index + 1];
      if (position < inline.start) elements.text(position, inline.start, syntax);
      // An attribute list belongs to what it touches.
      const hasAttributes =
        next?.kind === 'attributes' && next.start === inline.end && TAKE_ATTRIBUTES.has(inline.kind);
      position = hasAttributes ? inlines[++index]!.end : inline.end;
      this.visit(inline, position, inlines[index - (hasAttributes ? 2 : 1)]);
      if (hasAttributes) this.readParameters(inline.end, position);
    }
    if (position < leaf.end) elements.text(position, leaf.end, syntax);
    elements.boundary();
  }

  private visit(inline: Inline, end: number, previous: Inline | undefined): void {
    const { elements } = this;
    const { kind, start } = inline;
    if (kind === 'open' || kind === 'close' || kind === 'address' || kind === 'break') {
      this.findings.fragile?.add(kind, start, inline.end);
    }
    switch (kind) {
      case 'open':
      case 'link':
        return this.enter(inline, kind === 'link' ? 'label' : 'inline');
      case 'image':
        this.findings.contexts.contexts.open(end, { role: 'alt' });
        return this.enter(inline, 'aside');
      case 'imageEnd':
      case 'linkEnd':
        if (kind === 'imageEnd') this.findings.contexts.contexts.close(start);
        this.endLink(this.opened.at(-1)!, inline, previous!);
        return this.leave(start, end);
      case 'span':
        return this.enter(inline, SPANS_APART[this.source.slice(start, end)] ?? 'label');
      case 'divider':
        return elements.opaque(start, end, this.opened.at(-1)?.kind === 'span' ? 'block' : 'word');
      case 'spanEnd':
        if (this.source[start + 1] === '{') this.readParameters(start + 1, end);
        return this.leave(start, end);
      case 'close':
        return this.leave(start, end);
      case 'tag':
        return this.visitTag(inline);
      case 'shortcode':
        return this.visitShortcode(inline);
      case 'template':
        return this.visitTemplate(start, end);
      case 'attributes':
        this.readParameters(start, end);
        return elements.opaque(start, end, end === this.leaf.end || this.hasLineToItself(inline) ? 'block' : 'word');
      case 'break':
        // Half a pair in each of two segments could not be kept beside its words.
        return this.opened.length > 0 ? elements.markup(start, end) : elements.opaque(start, end, 'lineBreak');
      case 'comment':
        return elements.markup(start, end);
      default:
        return elements.opaque(start, end, kind === 'aside' || kind === 'emoji' ? 'aside' : 'word');
    }
  }

  private enter(inline: Inline, layout: Layout): void {
    this.opened.push(inline);
    this.elements.enterMarkup(inline.start, inline.end, layout);
  }

  private leave(start: number, end: number): void {
    this.opened.pop();
    this.elements.leave(start, end);
  }

  private endLink(opening: Inline, { start, end }: Inline, previous: Inline): void {
    const { source, findings } = this;
    if (source[start + 1] === '(' && end > start + 1) return this.readTitle(start + 2, end);
    if (end > start + 3) return;
    const label = source.slice(opening.end, start);
    const isCode = previous.kind === 'code' && previous.start === opening.end && previous.end === start;
    if (!isCode && (hasLetters(label) || label !== label.trim()))
      findings.labels?.keep(opening.start, start, end, label);
    else if (end === start + 1) findings.fragile?.add('label', start, end);
  }

  /** The title, if any, of a link whose target lies from `start` on. */
  readTitle(start: number, end: number): void {
    const text = this.source.slice(start, end);
    const title = /["'(]/.test(text) && findLinkTitle(text, 0);
    if (!title) return;
    const { contexts } = this.findings.contexts;
    contexts.open(start + title[0], { role: 'tooltip' });
    contexts.close(start + title[1]);
    this.elements.value(start + title[0], start + title[1], LINK_TITLES[text[title[0] - 1]!]!);
  }

  private visitTag(inline: Inline): void {
    const { elements, leaf, parsing } = this;
    const { start, end } = inline;
    const tag = inline.tag!;
    const isPaired = this.paired.has(inline);
    if (tag.closing) {
      if (!isPaired) return this.closeUnpaired(inline);
      this.opened.pop();
      return elements.leaveTag(start, end);
    }
    const startTag = startTagOf(tag, start, end - tag.end, this.source);
    const isBlock = leaf.kind === 'tags' || (BLOCKS.has(tag.name) && this.opened.length === 0);
    if (isPaired) {
      this.opened.push(inline);
      elements.enterTag(startTag, isBlock ? 'block' : undefined);
    } else if (isEmpty(inline, parsing.isMdx)) {
      elements.enterTag(startTag, isBlock ? 'block' : isComponent(tag.name) ? 'word' : undefined);
      elements.leaveTag(end, end);
    } else if (
      this.opened.length === 0 &&
      (leaf.kind === 'tags' ||
        (leaf.kind === 'paragraph' && start === leaf.start && (isBlock || isComponent(tag.name))))
    ) {
      elements.enterTag(startTag, 'block');
    } else {
      parsing.complain(start, 'a tag is not closed within its paragraph');
      elements.enterTag(startTag);
      elements.abandonTag(end);
    }
  }

  private closeUnpaired({ tag, start, end }: Inline): void {
    const { elements } = this;
    const { name } = tag!;
    if (elements.innermost?.name !== name)
      this.parsing.complain(start, 'an end tag does not match the tag that is open');
    if (this.opened.length === 0 && !this.leaf.role && elements.closeEarlier(name, start, end)) return;
    if (BLOCKS.has(name.toLowerCase()) || this.leaf.kind === 'tags') elements.boundary();
    else elements.markup(start, end);
  }

  private visitShortcode(inline: Inline): void {
    const { start, end } = inline;
    const { name, closing, isHugo, holdsCode } = inline.shortcode!;
    if (!closing && !holdsCode) this.readParameters(start, end, name);
    if (this.paired.has(inline)) {
      // Lines between two tags are a block's content, and the words of one line are part of their sentence.
      const standsApart = this.source[end] === '\n' || start === this.leaf.start;
      return closing ? this.leave(start, end) : this.enter(inline, standsApart ? 'block' : 'label');
    }
    if (!isHugo && !holdsCode) return this.visitTemplate(start, end);
    const enclosesBlocks = !holdsCode && (this.closedShortcodes ??= closedShortcodes(this.source)).has(name);
    this.elements.opaque(start, end, enclosesBlocks || this.hasLineToItself(inline) ? 'block' : 'word');
  }

  private visitTemplate(start: number, end: number): void {
    const { word, divides } = standingOfTag(this.source.slice(start, end));
    if (divides ?? word) this.elements.opaque(start, end, divides ? 'block' : 'word');
    else this.elements.markup(start, end);
  }

  /** A line that a wrapped sentence goes on from does not count. */
  private hasLineToItself({ start, end }: Inline): boolean {
    const { source, leaf } = this;
    const startsLine = start === leaf.start || /\n[ \t]*$/.test(source.slice(Math.max(0, start - 40), start));
    return startsLine && firstMatch(ENDS_LINE, source, end) !== null;
  }

  /** The prose among the parameters of a shortcode, a directive or an attribute list. */
  readParameters(start: number, end: number, shortcode = ''): void {
    const { reading, contexts } = this.findings;
    if (!this.elements.translating) return;
    const named = jobNames(reading.options).translateAttributes;
    for (const parameter of proseParameters(this.source.slice(start, end), shortcode, named)) {
      const leaf: Leaf = {
        kind: 'title',
        start: start + parameter.start,
        end: start + parameter.end,
        role: parameter.role,
      };
      const text = this.source.slice(leaf.start, leaf.end);
      const parsing = new Parsing(text, 'markdown');
      contexts.contexts.open(leaf.start, { role: leaf.role });
      new LeafWalker({ reading, contexts }, parsing).walk(leaf, scanInlines(text, leaf.start, parsing), PARAMETER);
      contexts.contexts.close(leaf.end);
    }
  }
}
