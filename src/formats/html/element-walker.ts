import type { MarkupReading } from '../kit/markup-reading.js';
import { type Reading, Segmenter } from '../kit/segments/segmenter.js';
import type { Syntax } from '../kit/syntax.js';
import { jobNames, type StartTag } from '../kit/tags.js';
import { CDATA_CLOSE, CDATA_OPEN, type Treatment, Walker } from '../kit/walker.js';
import type { Withheld } from '../kit/withheld-text.js';
import { type DirectionScope, TargetFollower } from './language/follow-target.js';
import { isBareOption, isFilledInLater, optionValueRewrite, postsItsText } from './forms.js';
import { joinWords } from './join-words.js';
import { isPageRoot, languageOf, type SourceLanguage } from './language/source-language.js';
import { isReadableAttribute, isWantedDescription } from './vocabulary.js';

/** A walker that also attends to start tags: their attributes, their language and direction, and forms. */
export class ElementWalker extends Walker {
  private readonly follower: TargetFollower | undefined;
  private readonly scopes: { depth: number; scope: DirectionScope }[] = [];
  /** The open option whose text is its value. */
  private option: { depth: number; tag: StartTag; texts: string[] } | undefined;
  private inScript = false;
  /** The further attributes that the job names. */
  private readonly namedAttributes: ReadonlySet<string>;

  constructor(
    private readonly markupReading: MarkupReading,
    syntax: Syntax,
    private readonly language: SourceLanguage,
  ) {
    const { source, options, findPlaceholders, addRewrite } = markupReading;
    const addSegment: Reading['addSegment'] = (draft) => {
      joinWords(draft, source);
      language.sample(draft.text);
      markupReading.addSegment(draft);
    };
    super({ source, options, findPlaceholders, addSegment }, syntax);
    this.namedAttributes = jobNames(options).translateAttributes;
    this.follower = options.updateLang === false ? undefined : new TargetFollower(source, language, addRewrite);
  }

  /** `htmlName` is the element's name if it belongs to HTML or SVG. The root of XML speaks for its whole document. */
  enterElement(tag: StartTag, treatment: Treatment, htmlName?: string, isRoot = isPageRoot(htmlName)): void {
    const { source, options } = this.markupReading;
    if (htmlName === 'meta' && this.translating && isWantedDescription(tag, options))
      this.readAttribute(tag, 'content');
    const marked = treatment.content === 'skipped' ? undefined : languageOf(tag);
    if (marked && isRoot) this.language.declare(marked);
    else if (marked) treatment.withheld = !treatment.translate && !this.language.includes(marked) && 'other_language';

    const bareOption = htmlName !== undefined && isBareOption(htmlName, tag);
    const filledInLater = bareOption && isFilledInLater(source, tag);
    const posted = !treatment.translate && htmlName !== undefined && (filledInLater || postsItsText(htmlName, tag));
    const foreign = (treatment.withheld ?? this.withheld) === 'other_language';
    if (posted && !foreign) treatment.withheld = 'form_value_kept';

    if (this.enter(tag.start, tag.end, treatment)) this.readAttributes(tag, htmlName, foreign, posted);
    if (bareOption && !filledInLater) this.option ??= { depth: this.depth, tag, texts: [] };
    this.inScript = htmlName === 'script';

    if (!this.follower || this.skipping) return;
    // A browser lays a formula out left to right by itself.
    const isCode = treatment.content === 'code' && htmlName !== 'math';
    const standsApart = marked !== undefined || isCode || (treatment.layout === 'block' && !posted);
    const placement = { htmlName, isRoot, language: marked, translated: this.translating, standsApart };
    if (this.translating) this.follower.followLanguage(tag, placement);
    const scope = this.follower.followDirection(tag, placement, this.scopes.at(-1)?.scope);
    if (scope) this.scopes.push({ depth: this.depth, scope });
  }

  /** Reads an attribute that a vocabulary of XML lists as prose, of the element just entered. */
  listedAttribute(tag: StartTag, name: string): void {
    const isReadAlready = this.namedAttributes.has(name);
    if (!isReadAlready && (this.translating || this.withheld))
      this.readAttribute(tag, name, this.withheld || undefined);
  }

  override leave(start: number, end: number): void {
    this.endElement(start);
    super.leave(start, end);
  }

  override abandon(offset: number): void {
    this.endElement(offset);
    super.abandon(offset);
  }

  override text(start: number, end: number, syntax: Syntax, preserveSpace?: boolean): void {
    if (!this.inScript) this.option?.texts.push(this.markupReading.source.slice(start, end));
    this.noteText(start, end, syntax);
    super.text(start, end, syntax, preserveSpace);
  }

  override cdata(start: number, end: number, inner: Syntax, outer: Syntax, apart?: boolean): void {
    this.noteText(start + CDATA_OPEN.length, end - CDATA_CLOSE.length, inner);
    super.cdata(start, end, inner, outer, apart);
  }

  private readAttributes(tag: StartTag, htmlName: string | undefined, foreign: boolean, posted: boolean): void {
    for (const { name } of tag.attributes) {
      const named = this.namedAttributes.size > 0 && this.namedAttributes.has(name.toLowerCase());
      if (!named && !(htmlName && isReadableAttribute(name, htmlName, tag))) continue;
      const isPosted = posted && name === 'value' && !named;
      this.readAttribute(tag, name, foreign ? 'other_language' : isPosted ? 'form_value_kept' : undefined);
    }
  }

  private readAttribute(tag: StartTag, name: string, withheld?: Withheld): void {
    const value = tag.locate(name);
    if (!value) return;
    if (!withheld) this.attributeValue(value.start, value.end, value.syntax);
    else if (this.isProse(value.start, value.end, value.syntax)) this.markupReading.withhold(withheld, value.start);
  }

  private noteText(start: number, end: number, syntax: Syntax): void {
    const { withheld } = this;
    if (withheld && this.isProse(start, end, syntax)) this.markupReading.withhold(withheld, start);
    const scope = this.scopes.at(-1)?.scope;
    if (!scope || scope.holdsProse || this.skipping) return;
    scope.holdsText ||= /\S/.test(this.markupReading.source.slice(start, end));
    scope.holdsProse = this.translating && this.isProse(start, end, syntax);
  }

  private endElement(offset: number): void {
    const { option, scopes, depth } = this;
    this.inScript = false;
    if (option?.depth === depth) {
      this.markupReading.addRewrite(optionValueRewrite(this.markupReading.source, option.tag, option.texts, offset));
      this.option = undefined;
    }
    if (scopes.at(-1)?.depth !== depth) return;
    const { scope } = scopes.pop()!;
    const around = scopes.at(-1)?.scope;
    if (!around) return;
    around.holdsText ||= scope.holdsText;
    around.holdsProse ||= scope.holdsProse;
  }

  /** Whether a text has anything that would be sent: a number or a placeholder alone has not. */
  private isProse(start: number, end: number, syntax: Syntax): boolean {
    const { source, findPlaceholders } = this.markupReading;
    let found = false;
    const segmenter = new Segmenter({ source, findPlaceholders, addSegment: () => (found = true) }, syntax);
    segmenter.text(start, end);
    segmenter.boundary();
    return found;
  }
}
