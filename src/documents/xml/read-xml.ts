import { languageRewrites, metaCharsetRewrites, xmlEncodingRewrites } from '../declarations.js';
import { enterElement } from '../html/enter-element.js';
import { translateFlagOf, treatmentOf } from '../html/vocabulary.js';
import type { SplicedDocument } from '../spliced-document.js';
import { attributeOf, jobNames, type StartTag } from '../tags.js';
import { CDATA_CLOSE, CDATA_OPEN, type Layout, type Treatment, Walker } from '../walker.js';
import { isDataValue } from './data-values.js';
import { looksLikeHtml, readEmbeddedHtml } from './embedded-html.js';
import { scanXml, type XmlListener } from './scan-xml.js';
import { type Spelling, XML } from './syntaxes.js';
import { ANDROID_RESOURCES, type Vocabulary, vocabularyOfNamespace, vocabularyOfRoot } from './vocabularies.js';

const HAS_TEXT = 1;
const HAS_ELEMENTS = 2;

interface Element {
  vocabulary: Vocabulary;
  /** `HAS_TEXT` and `HAS_ELEMENTS`. */
  content: number;
  inline: boolean;
}

export function readXml(document: SplicedDocument): void {
  const { source } = document;
  // A blank item is no document, and no error in any other format.
  if (!/\S/.test(source)) return;
  document.splices.rewrites.push(...xmlEncodingRewrites(source));
  scanXml(source, new XmlReader(document, surveyContent(source)));
}

/** What each element holds, in document order. Whether a child is inline may depend on text that comes after it. */
function surveyContent(source: string): Uint8Array {
  const contents = new Uint8Array(Math.ceil(source.length / '<a>'.length));
  const open: number[] = [];
  let count = 0;
  const text = (start: number, end: number): void => {
    if (/\S/.test(source.slice(start, end))) contents[open.at(-1)!]! |= HAS_TEXT;
  };
  scanXml(source, {
    enter() {
      if (open.length > 0) contents[open.at(-1)!]! |= HAS_ELEMENTS;
      open.push(count++);
    },
    leave: () => open.pop(),
    text,
    cdata: (start, end) => text(start + CDATA_OPEN.length, end - CDATA_CLOSE.length),
    markup() {},
  });
  return contents;
}

class XmlReader implements XmlListener {
  private readonly walker: Walker;
  private readonly open: Element[] = [];
  /** The prefixes declared so far for namespaces that have a vocabulary. */
  private readonly prefixes = new Map<string, Vocabulary | undefined>();
  private count = 0;
  private lastStartTagEnd = 0;

  constructor(
    private readonly document: SplicedDocument,
    private readonly contents: Uint8Array,
  ) {
    this.walker = new Walker(document, XML.text);
  }

  enter(tag: StartTag): void {
    const { source, options, splices } = this.document;
    const parent = this.open.at(-1);
    const vocabulary = this.vocabularyOf(tag, parent);
    const content = this.contents[this.count++]!;
    const name = tag.name.slice(tag.name.indexOf(':') + 1).toLowerCase();
    const treatment = this.treatmentOf(tag, name, vocabulary, content, parent);
    this.walker.use(vocabulary.spelling.text);
    const translated = enterElement(this.walker, tag, treatment, options, vocabulary.namespace && name);
    this.lastStartTagEnd = tag.end;
    this.open.push({ vocabulary, content, inline: !['block', 'aside'].includes(treatment.layout) });

    const isPage = vocabulary.namespace === 'html';
    if (isPage && name === 'meta') splices.rewrites.push(...metaCharsetRewrites(source, tag));
    if (!parent && translated && options.updateLang !== false) {
      splices.rewrites.push(...languageRewrites(source, tag, isPage && name === 'html'));
    }
  }

  leave(start: number, end: number): void {
    this.open.pop();
    this.walker.leave(start, end);
  }

  text(start: number, end: number): void {
    const { vocabulary, content, inline } = this.open.at(-1)!;
    if (!vocabulary.namespace && !(content & HAS_ELEMENTS)) {
      const text = this.document.source.slice(start, end);
      const fillsElement = !inline && this.document.source.startsWith('</', end) && start === this.lastStartTagEnd;
      if ((fillsElement && isDataValue(text)) || vocabulary.reference?.test(text)) return this.walker.boundary();
      // Quotes around the whole string keep its white space, and are no part of it.
      if (vocabulary === ANDROID_RESOURCES && /^"[^]*[^\\]"$/.test(text)) {
        if (!this.readAsHtml(start + 1, end - 1, 'text')) this.walker.text(start, end, vocabulary.spelling.text, true);
        return;
      }
    }
    if (!this.readAsHtml(start, end, 'text')) this.walker.text(start, end, vocabulary.spelling.text);
  }

  cdata(start: number, end: number): void {
    if (this.readAsHtml(start + CDATA_OPEN.length, end - CDATA_CLOSE.length, 'cdata')) return;
    const { vocabulary } = this.open.at(-1)!;
    // An escape such as `\n` can end a segment inside the section, so it cannot be a pair within one.
    this.walker.cdata(
      start,
      end,
      vocabulary.spelling.cdata,
      vocabulary.spelling.text,
      vocabulary === ANDROID_RESOURCES,
    );
  }

  markup(start: number, end: number): void {
    if (this.open.length > 0) this.walker.markup(start, end);
  }

  private readAsHtml(start: number, end: number, kind: keyof Spelling): boolean {
    const { vocabulary, content } = this.open.at(-1)!;
    if (!vocabulary.aroundHtml || !this.walker.translating || (kind === 'text' && content & HAS_ELEMENTS)) return false;
    if (!looksLikeHtml(this.document.source.slice(start, end), kind)) return false;
    this.walker.boundary();
    readEmbeddedHtml(this.document, start, end, vocabulary.aroundHtml[kind]);
    return true;
  }

  private vocabularyOf(tag: StartTag, parent: Element | undefined): Vocabulary {
    let declared: Vocabulary | undefined;
    for (const { name, value } of tag.attributes) {
      if (name === 'xmlns') declared = vocabularyOfNamespace(value);
      else if (name.startsWith('xmlns:')) this.prefixes.set(name.slice('xmlns:'.length), vocabularyOfNamespace(value));
    }
    const colon = tag.name.indexOf(':');
    const own = colon < 0 ? declared : this.prefixes.get(tag.name.slice(0, colon));
    return own ?? parent?.vocabulary ?? vocabularyOfRoot(this.document.source, tag);
  }

  private treatmentOf(
    tag: StartTag,
    name: string,
    vocabulary: Vocabulary,
    content: number,
    parent?: Element,
  ): Treatment {
    const treatment: Treatment = vocabulary.namespace
      ? treatmentOf(name, tag, vocabulary.namespace)
      : {
          layout: layoutOf(name, vocabulary, content, parent),
          content: vocabulary.skipped?.has(name) ? 'skipped' : vocabulary.code?.has(name) ? 'code' : undefined,
          translate: translateFlagOf(tag),
          preserveSpace: vocabulary.preservesSpace?.has(name) || undefined,
        };
    const space = attributeOf(tag, 'xml:space');
    if (space) treatment.preserveSpace = space === 'preserve';
    if (vocabulary.holdsData?.(name, tag, this.document.source)) treatment.content = 'skipped';

    const { skipElements, inlineElements, blockElements } = jobNames(this.document.options);
    const isIn = (names: ReadonlySet<string>): boolean =>
      names.size > 0 && (names.has(name) || names.has(tag.name.toLowerCase()));
    if (isIn(skipElements)) treatment.content = 'skipped';
    if (isIn(inlineElements)) treatment.layout = 'inline';
    if (!parent || isIn(blockElements)) treatment.layout = 'block';
    return treatment;
  }
}

function layoutOf(name: string, vocabulary: Vocabulary, content: number, parent?: Element): Layout {
  if (!parent || !(parent.content & HAS_TEXT || parent.inline) || vocabulary.blocks?.has(name)) return 'block';
  if (vocabulary.asides?.has(name) || vocabulary.skipped?.has(name)) return 'aside';
  if (name === 'br') return 'lineBreak';
  // An empty element in a sentence, such as `<xref/>`, usually stands for words.
  if (content === 0) return 'reference';
  return parent.content & HAS_TEXT ? 'inline' : 'label';
}
