import { ProviderError, type Brief, type TermPair, type TranslationRequest } from '../../../providers/provider.js';
import { UNDETERMINED } from '../../core/languages.js';
import { countCharacters, measure, tightenLimits, type LimitOverrides } from '../../core/limits.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { BriefSizer } from '../briefs/brief-sizer.js';
import { styleOf } from '../briefs/style.js';
import { essentialBrief, fillBrief, FULL_BRIEF, sizeOfBrief } from '../briefs/write-brief.js';
import type { Part } from '../part.js';
import { optionsFor, type TranslationSettings } from '../settings.js';
import { bundle, FORMS, type FormName } from './forms.js';
import type { Packed, Piece } from './pack.js';
import { add, RequestSizer, type Overhead } from './request-sizer.js';

/** Writes and measures the requests for one part's languages and form, as one provider takes them. */
export class RequestMaker {
  readonly sizer: RequestSizer;
  /** The same sizer, if the provider takes a brief and its limits have room for one. */
  private readonly briefs: BriefSizer | undefined;

  private constructor(
    readonly provider: ConfiguredProvider,
    readonly form: FormName,
    private readonly template: Omit<TranslationRequest, 'texts'>,
    ceilings: LimitOverrides,
    private readonly style: string | undefined,
    private readonly isBare: boolean,
  ) {
    const limits = tightenLimits(tightenLimits(provider.limits, ceilings), {
      maxTotalLength: provider.charactersPerMinute,
      // One language for a whole request is right for only one item.
      maxArrayLength: template.from === undefined && provider.detects === 'request' ? 1 : undefined,
    });
    // Every text is measured by writing a body for it, so a long context is measured apart, and once.
    const bare = { ...template, options: { ...template.options, context: undefined } };
    const bytesOf = (each: typeof template): number =>
      Buffer.byteLength(provider.requestBody({ ...each, texts: [''] }));
    const bodyOf = (texts: string[]): string => provider.requestBody({ ...bare, texts });
    const overheadOf = (brief?: Brief): Overhead => ({
      bytes: template.options.context || brief ? bytesOf({ ...template, brief }) - bytesOf(bare) : 0,
      length: template.markup ? (provider.markupOverhead ?? 0) : 0,
    });
    const briefs = provider.takesBrief
      ? new BriefSizer(limits, FORMS[form], bodyOf, overheadOf({ ...FULL_BRIEF, style }))
      : undefined;
    this.briefs = briefs?.hasRoom ? briefs : undefined;
    this.sizer = this.briefs ?? new RequestSizer(limits, FORMS[form], bodyOf, overheadOf(this.styleOnly([''])));
  }

  static async for(
    part: Omit<Part, 'pieces'>,
    provider: ConfiguredProvider,
    spec: TranslationSettings,
  ): Promise<RequestMaker> {
    const from = part.from === UNDETERMINED ? undefined : part.from;
    if (from === undefined && !provider.detects) {
      throw new ProviderError('source_language_required', 'It cannot detect languages. Give "from".');
    }
    // An engine may detect, and translate from, a language that it does not let a request name.
    const detected = spec.from === undefined && provider.detects;
    const pair =
      (await provider.matchPair(from, part.to)) ?? (detected && (await provider.matchPair(undefined, part.to)));
    if (!pair)
      throw new ProviderError(
        'unsupported_language_pair',
        `It does not translate ${from ?? 'anything'} to ${part.to}.`,
      );
    const markup = part.markup && (await provider.takesMarkup(pair));
    const template = { ...pair, markup, options: optionsFor(provider, spec) };
    const ceilings = part.ceilings?.provider === provider.name ? part.ceilings.limits : {};
    const style = provider.takesBrief ? styleOf(spec.styles, part.to) : undefined;
    return new RequestMaker(provider, markup ? 'markup' : 'plain', template, ceilings, style, part.bare ?? false);
  }

  /** Equal for makers whose requests differ only in their texts. */
  get signature(): string {
    return JSON.stringify(this.template);
  }

  /** Whether a piece can go with what is known about it, and with its terms as words. */
  canBrief(piece: Piece): boolean {
    return this.briefs?.canBrief(piece) ?? false;
  }

  get takesSurroundings(): boolean {
    return this.briefs !== undefined && !this.isBare;
  }

  request(packed: Packed, examples: readonly TermPair[] = []): TranslationRequest {
    const form = FORMS[this.form];
    const texts = packed.map((pieces) =>
      bundle(
        pieces.map(({ text }) => form.encode(text)),
        form,
      ),
    );
    const { briefs } = this;
    if (!briefs) return { ...this.template, texts, ...(this.style && { brief: this.styleOnly(texts) }) };
    const request = { ...this.template, texts, brief: essentialBrief(packed, briefs, this.style) };
    if (this.isBare) return request;
    const { maxTotalLength, maxRequestLength } = briefs.limits;
    const { total, bytes } = this.sizeOf(request);
    const essential = sizeOfBrief(request.brief, briefs);
    fillBrief(request.brief, packed, examples, briefs, {
      total: maxTotalLength.max - total - essential.total,
      bytes: maxRequestLength.max - briefs.envelopeBytes - bytes - essential.bytes,
    });
    return request;
  }

  overflows(request: TranslationRequest): boolean {
    const { max } = this.sizer.limits.maxRequestLength;
    return max !== Infinity && Buffer.byteLength(this.provider.requestBody(request)) > max;
  }

  fits(request: TranslationRequest): boolean {
    const { items, total, bytes } = this.sizeOf(request);
    return (
      items <= this.sizer.limits.maxArrayLength.max &&
      this.sizer.fitsRequest(total, bytes + this.sizer.envelopeBytes) &&
      !this.overflows(request)
    );
  }

  /** What a request's texts would add to another's. */
  sizeOf({ texts }: TranslationRequest): { items: number; total: number; bytes: number } {
    const { total, bytes } = texts.map((text) => this.sizer.sizeOfEncoded(text)).reduce(add);
    return { items: texts.length, total, bytes: bytes + texts.length * this.sizer.elementBytes };
  }

  /** What a request takes from `charactersPerMinute`. A vendor that limits by UTF-16 units also meters by them. */
  cost(request: TranslationRequest): number {
    const byUnits = this.sizer.limits.maxTotalLength.unit === 'utf16';
    return byUnits ? request.texts.reduce((sum, text) => sum + text.length, 0) : charactersIn(request);
  }

  /** How much of each limit a request uses. */
  load(request: TranslationRequest): Required<LimitOverrides> {
    const { maxItemLength, maxTotalLength } = this.sizer.limits;
    const around = this.sizer.overhead.length;
    const brief = this.briefs && request.brief ? sizeOfBrief(request.brief, this.briefs).total : 0;
    return {
      maxItemLength: request.texts.reduce(
        (most, text) => Math.max(most, around + measure(text, maxItemLength.unit)),
        0,
      ),
      maxArrayLength: request.texts.length,
      maxTotalLength: request.texts.reduce((sum, text) => sum + around + measure(text, maxTotalLength.unit), brief),
      maxRequestLength: Buffer.byteLength(this.provider.requestBody(request)),
    };
  }

  private styleOnly(texts: string[]): Brief | undefined {
    const { style } = this;
    return style === undefined ? undefined : { style, texts: texts.map(() => ({})), terms: [], examples: [] };
  }
}

export function charactersIn({ texts }: TranslationRequest): number {
  return texts.reduce((sum, text) => sum + countCharacters(text), 0);
}
