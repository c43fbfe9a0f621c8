import { ElementWalker } from '../html/element-walker.js';
import { SourceLanguage } from '../html/language/source-language.js';
import { walkComment, walkHtml } from '../html/read-html.js';
import { translateFlagOf, treatmentOf } from '../html/vocabulary.js';
import { metaCharsetRewrites, xmlEncodingRewrites } from '../kit/declarations.js';
import { embed } from '../kit/embedding.js';
import { type MarkupReading, markupReading } from '../kit/markup-reading.js';
import { readSpliced, type SplicedDocument } from '../kit/spliced-document.js';
import { attributeOf, type JobNames, jobNames, type StartTag } from '../kit/tags.js';
import { CDATA_CLOSE, CDATA_OPEN, type Layout, type Treatment } from '../kit/walker.js';
import { WithheldText } from '../kit/withheld-text.js';
import { AndroidPlurals } from './android-plurals.js';
import { isDataValue } from './data-values.js';
import { EXTENSION, RSS } from './feeds.js';
import { looksLikeHtml } from './looks-like-html.js';
import { localName, machineKindOf } from './roots.js';
import type { XmlListener } from './scan-xml.js';
import { HAS_ELEMENTS, HAS_TEXT, surveyXml, type XmlSurvey } from './survey.js';
import { type Spelling, XML } from './syntaxes.js';
import { ANDROID_RESOURCES, vocabularyOfNamespace, vocabularyOfRoot } from './vocabularies.js';
import type { Vocabulary } from './vocabulary.js';

const LANGUAGE_TAG = /^\s*([A-Za-z]{2,3}(?:[-_]\w{1,8}){0,3})\s*$/d;

interface Element {
  tag: StartTag;
  vocabulary: Vocabulary;
  /** That of the default namespace here, if it has one. */
  unprefixed: Vocabulary | undefined;
  /** `HAS_TEXT` and `HAS_ELEMENTS`. */
  content: number;
  inline: boolean;
  /** Its own text may be sent. */
  prose: boolean;
  /** It is, or is inside, an element that a vocabulary lists as prose. */
  listed: boolean;
  /** Its text is the language of the document, as in RSS. */
  namesLanguage: boolean;
}

export function readXml(document: SplicedDocument): void {
  const { source } = document;
  // A blank item is no document, and no error in any other format.
  if (!/\S/.test(source)) return;
  document.splices.rewrites.push(...xmlEncodingRewrites(source));
  const survey = surveyXml(source);
  const kind = machineKindOf(source, survey.root);
  if (kind && !document.options.translateAttributes?.length) {
    const message = `This is ${kind}, which only programs read, so nothing in it was translated.`;
    document.warnings.push({ code: 'no_prose', message });
    return;
  }
  const withheld = new WithheldText();
  survey.replay(new XmlReader(markupReading(document, withheld), survey, kind !== undefined));
  withheld.warn(document);
}

class XmlReader implements XmlListener {
  private readonly walker: ElementWalker;
  private readonly language: SourceLanguage;
  private readonly contents: Uint8Array;
  private readonly names: JobNames;
  private readonly open: Element[] = [];
  /** The prefixes declared so far for namespaces that have a vocabulary. */
  private readonly prefixes = new Map<string, Vocabulary | undefined>();
  private count = 0;
  private lastStartTagEnd = 0;
  /** The open `plurals`, whose items are read together. */
  private plurals: AndroidPlurals | undefined;

  constructor(
    private readonly document: MarkupReading,
    { contents, replay }: XmlSurvey,
    /** Of a file for programs, only the attributes that the job names are sent. */
    private readonly attributesOnly: boolean,
  ) {
    const { source, options } = document;
    this.contents = contents;
    this.names = jobNames(options);
    this.language = new SourceLanguage(source, options.from, (listener) =>
      replay({ ...listener, cdata: listener.text, markup() {} }),
    );
    this.walker = new ElementWalker(document, XML.text, this.language);
  }

  enter(tag: StartTag): void {
    const { source, addRewrite } = this.document;
    const parent = this.open.at(-1);
    const namespace = attributeOf(tag, 'xmlns');
    const unprefixed = namespace === undefined ? parent?.unprefixed : vocabularyOfNamespace(namespace);
    const vocabulary = this.vocabularyOf(tag, unprefixed, parent);
    const content = this.contents[this.count++]!;
    const name = localName(tag).toLowerCase();
    const treatment = this.treatmentOf(tag, name, vocabulary, content, parent);
    const isPage = vocabulary.namespace === 'html';
    this.walker.use(vocabulary.spelling.text);
    this.walker.enterElement(tag, treatment, vocabulary.namespace && name, !parent || (isPage && name === 'body'));
    const attribute = vocabulary.proseAttributes?.get(name);
    if (attribute) this.walker.listedAttribute(tag, attribute);
    this.lastStartTagEnd = tag.end;
    const inline = treatment.layout !== 'block' && treatment.layout !== 'aside';
    const listed = Boolean(parent?.listed || treatment.translate || vocabulary.prose?.has(name));
    const isPlurals = vocabulary === ANDROID_RESOURCES && name === 'plurals' && this.open.length === 1;
    const target = isPlurals && this.walker.translating && this.document.askTarget();
    if (target) this.plurals = new AndroidPlurals(source, tag, target);
    const prose = !this.attributesOnly && !this.plurals && (listed || !vocabulary.prose);
    const namesLanguage = vocabulary === RSS && name === 'language';
    this.open.push({ tag, vocabulary, unprefixed, content, inline, listed, prose, namesLanguage });
    if (isPage && name === 'meta') metaCharsetRewrites(source, tag).forEach(addRewrite);
  }

  leave(start: number, end: number): void {
    const { tag } = this.open.pop()!;
    this.walker.leave(start, end);
    if (this.open.length === 2) this.plurals?.add(tag, [start, end]);
    if (tag !== this.plurals?.tag) return;
    const { options, addRewrite } = this.document;
    const rewrite = this.plurals.rewrite(start, options, (item) => readSpliced(item, options, { read: readXml }));
    if (rewrite) addRewrite(rewrite);
    this.plurals = undefined;
  }

  text(start: number, end: number): void {
    const { vocabulary, content, inline, prose, namesLanguage } = this.open.at(-1)!;
    if (namesLanguage && !prose) this.followLanguage(start, end);
    if (!prose) return this.walker.boundary();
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
    const { vocabulary, prose, namesLanguage } = this.open.at(-1)!;
    if (namesLanguage && !prose) this.followLanguage(start + CDATA_OPEN.length, end - CDATA_CLOSE.length);
    if (!prose) return this.walker.boundary();
    if (this.readAsHtml(start + CDATA_OPEN.length, end - CDATA_CLOSE.length, 'cdata')) return;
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
    if (this.open.length === 0) return;
    this.walker.markup(start, end);
    const isShown = this.open.at(-1)!.vocabulary.namespace === 'html' && this.walker.translating;
    if (isShown) walkComment(this.document, start, end, this.language);
  }

  private followLanguage(start: number, end: number): void {
    const { source, options, addRewrite } = this.document;
    const tag = LANGUAGE_TAG.exec(source.slice(start, end))?.indices![1];
    if (!tag || options.updateLang === false || !this.walker.translating) return;
    addRewrite({ start: start + tag[0], end: start + tag[1], write: (target) => target });
  }

  private readAsHtml(start: number, end: number, kind: keyof Spelling): boolean {
    const { vocabulary, content } = this.open.at(-1)!;
    if (!vocabulary.aroundHtml || !this.walker.translating || (kind === 'text' && content & HAS_ELEMENTS)) return false;
    if (!looksLikeHtml(this.document.source.slice(start, end), kind)) return false;
    this.walker.boundary();
    walkHtml(embed(this.document, [start, end], vocabulary.aroundHtml[kind]), this.language.language);
    return true;
  }

  private vocabularyOf(tag: StartTag, unprefixed: Vocabulary | undefined, parent: Element | undefined): Vocabulary {
    for (const { name, value } of tag.attributes) {
      if (name.startsWith('xmlns:')) this.prefixes.set(name.slice('xmlns:'.length), vocabularyOfNamespace(value));
    }
    const colon = tag.name.indexOf(':');
    const own = colon < 0 ? unprefixed : this.prefixes.get(tag.name.slice(0, colon));
    const isExtension = colon >= 0 || attributeOf(tag, 'xmlns') !== undefined;
    if (!own && isExtension && parent?.vocabulary.prose) return EXTENSION;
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

    const { skipElements, inlineElements, blockElements } = this.names;
    const isIn = (names: ReadonlySet<string>): boolean =>
      names.size > 0 && (names.has(name) || names.has(tag.name.toLowerCase()));
    if (isIn(skipElements)) treatment.content = 'skipped';
    if (isIn(inlineElements)) treatment.layout = 'inline';
    if (!parent || isIn(blockElements)) treatment.layout = 'block';
    return treatment;
  }
}

function layoutOf(name: string, vocabulary: Vocabulary, content: number, parent?: Element): Layout {
  if (!parent || !parent.prose || !(parent.content & HAS_TEXT || parent.inline) || vocabulary.blocks?.has(name))
    return 'block';
  if (vocabulary.asides?.has(name) || vocabulary.skipped?.has(name)) return 'aside';
  if (name === 'br') return 'lineBreak';
  // An empty element in a sentence, such as `<xref/>`, usually stands for words.
  if (content === 0) return 'reference';
  return parent.content & HAS_TEXT ? 'inline' : 'label';
}
