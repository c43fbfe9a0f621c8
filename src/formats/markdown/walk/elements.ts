import { ElementWalker } from '../../html/element-walker.js';
import { SourceLanguage } from '../../html/language/source-language.js';
import { scanHtml } from '../../html/scanner/scan-html.js';
import { attributeSyntaxAfter } from '../../html/syntaxes.js';
import { holdsRawText, type Namespace, treatmentOf } from '../../html/vocabulary.js';
import type { ElementContexts } from '../../kit/element-contexts.js';
import type { MarkupReading } from '../../kit/markup-reading.js';
import type { Syntax } from '../../kit/syntax.js';
import { attributeOf, jobNames, type StartTag, wordSet } from '../../kit/tags.js';
import { CDATA, type Layout, type Treatment } from '../../kit/walker.js';
import type { Tag } from '../parse/jsx.js';
import { attributeSyntax, BLOCK_TEXT, SCRIPT_STRING } from '../write/syntaxes.js';

const CODE_COMPONENTS = wordSet(`blockmath code codeblock inlinecode inlinemath kbd math mermaid pre
  syntaxhighlighter terminal`);

export function isComponent(name: string): boolean {
  return /^[A-Z](?![A-Z\d]*$)|\.|^$/.test(name);
}

/** `offset` is where the text stands in which the tag was read. */
export function startTagOf({ name, end, attributes }: Tag, start: number, offset: number, source: string): StartTag {
  const byName = new Map(
    attributes.map((attribute) => [attribute.name.replace('className', 'class').toLowerCase(), attribute]),
  );
  return {
    name,
    start,
    end: offset + end,
    attributes: [...byName].map(([key, value]) => ({
      name: key,
      value: source.slice(offset + value.start, offset + value.end),
    })),
    locate(key) {
      const value = byName.get(key);
      if (!value || value.start === value.end) return undefined;
      const syntax = value.isScript ? SCRIPT_STRING : attributeSyntax(attributeSyntaxAfter(value.quote));
      return { start: offset + value.start, end: offset + value.end, syntax };
    },
  };
}

/** Follows HTML and JSX through a Markdown document, where an element may open in one block and close in a later one. */
export class Elements extends ElementWalker {
  private readonly open: StartTag[] = [];
  private readonly openByName = new Map<string, number>();

  constructor(
    private readonly findings: MarkupReading,
    private readonly contexts: ElementContexts,
  ) {
    super(findings, BLOCK_TEXT, new SourceLanguage(findings.source, findings.options.from, () => {}));
  }

  /** Enters markup that is not an element, such as a link. `leave` ends it. */
  enterMarkup(start: number, end: number, layout: Layout): void {
    this.enter(start, end, { layout });
  }

  /** Markup that is one mark to its sentence. */
  opaque(start: number, end: number, layout: Layout): void {
    this.enter(start, start, { layout });
    this.leave(end, end);
  }

  /** A text within markup, such as a link's title. */
  value(start: number, end: number, syntax: Syntax): void {
    if (this.translating) this.attributeValue(start, end, syntax);
  }

  /** `layout` overrules what the element's name says. */
  enterTag(tag: StartTag, layout?: Layout, namespace: Namespace = 'html'): Treatment {
    const name = tag.name.toLowerCase();
    const treatment = treatmentOf(isComponent(tag.name) ? 'a' : name, tag, namespace);
    // The title of a block of code is most often a file's name.
    if (isComponent(tag.name) && CODE_COMPONENTS.has(name)) treatment.translate ??= false;
    if (jobNames(this.findings.options).skipElements.has(name)) treatment.content = 'skipped';
    treatment.layout = layout ?? treatment.layout;
    this.open.push(tag);
    this.openByName.set(name, (this.openByName.get(name) ?? 0) + 1);
    this.contexts.enter(tag);
    this.enterElement(tag, treatment, isComponent(tag.name) ? 'span' : name, false);
    return treatment;
  }

  leaveTag(start: number, end: number): void {
    this.forget(start);
    this.leave(start, end);
  }

  abandonTag(offset: number): void {
    this.forget(offset);
    this.abandon(offset);
  }

  /** The innermost element that has not been closed. */
  get innermost(): StartTag | undefined {
    return this.open.at(-1);
  }

  get isInLink(): boolean {
    return Boolean(this.openByName.get('a'));
  }

  /** Closes an element that an earlier block opened, if there is one. */
  closeEarlier(name: string, start: number, end: number): boolean {
    name = name.toLowerCase();
    if (!this.openByName.get(name)) return false;
    while (this.innermost!.name.toLowerCase() !== name) this.abandonTag(start);
    this.leaveTag(start, end);
    return true;
  }

  /** `onHeading` is given the content of each heading that has no id and holds no other. */
  readHtmlBlock(start: number, end: number, onHeading: (start: number, end: number) => void): void {
    const html = this.findings.source.slice(start, end);
    const layouts: Layout[] = [];
    let inRawText = false;
    let staysOpen = false;
    let heading: StartTag | undefined;
    this.use(BLOCK_TEXT);
    scanHtml(html, {
      enter: (tag, namespace) => {
        inRawText = namespace === 'html' && holdsRawText(tag.name);
        // The first tag is what makes these lines HTML, so it may not move.
        layouts.push(this.enterTag(shifted(tag, start), tag.start === 0 ? 'block' : undefined, namespace).layout);
        if (/^h[1-6]$/.test(tag.name) && this.translating && attributeOf(tag, 'id') === undefined)
          heading = this.innermost;
      },
      leave: (from, to) => {
        inRawText = false;
        layouts.pop();
        if (heading && heading === this.innermost) onHeading(heading.end, start + from);
        this.leaveTag(start + from, start + to);
      },
      abandon: (_element, offset) => {
        const layout = layouts.pop();
        staysOpen ||= offset === html.length && layout === 'block';
        if (!staysOpen) this.abandonTag(start + offset);
      },
      strayEndTag: (name, from, to) => {
        if (layouts.length === 0) this.closeEarlier(name, start + from, start + to);
        this.boundary();
      },
      text: (from, to) => {
        if (!inRawText) this.text(start + from, start + to, BLOCK_TEXT);
      },
      cdata: (from, to) => this.cdata(start + from, start + to, CDATA, BLOCK_TEXT),
      comment: (from, to) => this.markup(start + from, start + to),
    });
    this.boundary();
  }

  private forget(offset: number): void {
    const name = this.open.pop()!.name.toLowerCase();
    this.openByName.set(name, this.openByName.get(name)! - 1);
    this.contexts.leave(offset);
  }
}

function shifted(tag: StartTag, offset: number): StartTag {
  return {
    ...tag,
    start: offset + tag.start,
    end: offset + tag.end,
    locate(name) {
      const value = tag.locate(name);
      return value && { ...value, start: offset + value.start, end: offset + value.end };
    },
  };
}
