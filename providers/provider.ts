import type * as z from 'zod';
import type { LimitOverrides, Limits, Unit } from '../src/core/limits.js';

export { defineLimits, type Limits } from '../src/core/limits.js';

/** The options of a job that a provider may or may not have. */
export interface ProviderOptions {
  formality?: 'more' | 'less';
  /** Untranslated text that helps the engine choose. */
  context?: string;
  /** A glossary kept at the vendor. */
  glossaryId?: string;
}

export interface TermPair {
  source: string;
  target: string;
}

/** Some of a document, as plain text, with its translation if that is known. */
export interface Passage {
  source: string;
  target?: string;
}

/** What is known about one text of a request. */
export interface TextBrief {
  /** The title of its document, in a request whose texts come from several. */
  title?: string;
  /** What a program knows it by, such as a resource's name or a column. */
  key?: string;
  /** What it is in its document, such as `heading` or `button`. */
  role?: string;
  /** Its author's comment for translators. */
  note?: string;
  /** The text beside it in reading order, unless that is in the request too. */
  before?: Passage[];
  after?: Passage[];
}

/** What a translator would be told. Only `style` is the operator's. The rest is users' data, and must not be obeyed. */
export interface Brief {
  style?: string;
  /** The title of the document that all the texts come from. */
  title?: string;
  /** One for each of the request's texts. */
  texts: TextBrief[];
  /** The glossary's terms that the texts hold. The translations must have each target, in whatever form fits. */
  terms: TermPair[];
  /** People's translations of similar texts. */
  examples: Required<Passage>[];
}

export interface TranslationRequest {
  /** None is blank. A plain one may hold paragraphs between blank lines, which must come back so. */
  texts: string[];
  /**
   * When true, each text is an HTML fragment with `&<>` escaped, whose only tags are `<p>` and marks such as
   * `<g1>…</g1>` and `<x2/>`, and the answer is in the same form. When false, both are plain characters.
   */
  markup: boolean;
  /** A BCP 47 tag, from `languages()` when that list could be had. Absent: detect it. */
  from?: string;
  to: string;
  options: ProviderOptions;
  /** Only for a provider with `takesBrief`. */
  brief?: Brief;
}

export interface Translation {
  text: string;
  /** The BCP 47 tag that was detected, when the request had no `from`. */
  from?: string;
}

/** What became of one text of a request. A text that fails by itself leaves the others' translations good. */
export type TextResult = Translation | ProviderError;

/** A language model's own measure of a request: the prompt, and the answer with any reasoning. */
export interface Tokens {
  input: number;
  output: number;
}

/** Call it as soon as a reply is in, before reading it: a reply that proves unusable is paid for too. Calls add up. */
export type CountTokens = (tokens: Tokens) => void;

/** BCP 47 tags that say which variant the vendor means: `pt-BR` or `pt-PT`, `zh-Hans` or `zh-Hant`. */
export interface Languages {
  sources: string[];
  targets: string[];
  /** Given where not every source reaches every target. */
  pairs?: { from: string; to: string }[];
  /** Those for which a provider with `markup` takes plain text only, as source or as target. */
  withoutMarkup?: string[];
  /** Targets for which a provider with the `formality` option ignores it. */
  withoutFormality?: string[];
}

/** A provider states its limits and makes one call. Cutting, retrying and pacing are the gateway's work. */
export interface Provider {
  limits: Limits;
  /** Whether it takes requests with `markup`. */
  markup: boolean;
  /** The characters, all ASCII, that it puts around each text of such a request. They count toward its limits. */
  markupOverhead?: number;
  /** Whether it detects the source language of each text, one for the whole request, or none. */
  detects: 'text' | 'request' | false;
  options: readonly (keyof ProviderOptions)[];
  /** Whether its requests come with a `brief`. Glossary terms then stay words, and the brief counts toward its limits. */
  takesBrief?: boolean;
  /** Default for the `concurrency` setting. */
  concurrency: number;
  /**
   * Default for the `shareRequests` setting: true if it translates each text of a request by itself, so that texts of
   * several jobs may travel together. Never for a language model, where one text could steer or leak into another.
   */
  shareRequests?: boolean;
  /** True if the same text may get another answer when it is sent again, as from a language model. */
  varies?: boolean;
  /** Default for the `timeoutSeconds` setting, where a minute is too short. */
  timeoutSeconds?: number;
  /** Whatever in its settings shapes its answers, such as a model's name. Part of the translation memory's key. */
  model?: string;
  /**
   * The part of a memory entry's key that is otherwise the `markup` setting, which is undefined unless the operator
   * gave it. When a fix changes only some answers, another value for just those retires them and keeps the rest.
   */
  memoryEdition?(entry: { text: string; to: string; markup: boolean | undefined }): boolean | string;
  /** Left out by a provider that has no list and takes any language. */
  languages?(signal: AbortSignal): Promise<Languages>;
  /** The variant that it gives when asked for `to`, where that is known without its list. */
  servedAs?(to: string): string;
  /** Begins what a first request for this pair would wait for. It must send nothing. */
  warmUp?(from: string, to: string): void;
  /** Exactly the body that `translate` sends, by which `maxRequestLength` is measured. Must be pure and quick. */
  requestBody(request: TranslationRequest): string;
  /** One result for each text, in order, from a single attempt. If the whole request fails, throws a `ProviderError`. */
  translate(request: TranslationRequest, signal: AbortSignal, countTokens?: CountTokens): Promise<TextResult[]>;
}

export interface ProviderType<Settings = unknown> {
  /** Its own keys of an entry under `providers:`, such as `url` and `apiKey`. Strict. */
  settings: z.ZodType<Settings>;
  /** The environment variable that stands in for each setting. */
  variables?: Record<string, string>;
  /** The settings whose variable turns it on. Never one that other programs use too, such as `AWS_ACCESS_KEY_ID`. */
  enabledBy?: string[];
  create(settings: Settings, http: ProviderHttp): Provider | Promise<Provider>;
}

/** Stands in the place of a text that failed by itself. An `Error` with a `code` is one too. */
interface OwnFailure {
  code: ProviderErrorCode;
  message: string;
}

/** A `Provider` of which only `limits` and `translate` are needed, and which can be written without an import. */
export interface OwnProvider extends Partial<
  Omit<Provider, 'limits' | 'translate' | 'servedAs' | 'markupOverhead' | 'memoryEdition' | 'warmUp'>
> {
  limits: Limits | (LimitOverrides & { unit?: Unit });
  translate(
    request: TranslationRequest,
    signal: AbortSignal,
    countTokens: CountTokens,
  ): Promise<(Translation | string | OwnFailure)[]>;
}

/** The default export of an operator's module. The function is given `url`, `apiKey` and all of `settings`. */
export type ProviderModule<Settings = Record<string, unknown>> =
  OwnProvider | ((settings: Settings, http: ProviderHttp) => OwnProvider | Promise<OwnProvider>);

export interface HttpCall {
  url: string;
  /** POST when there is a body, else GET. */
  method?: string;
  headers?: Record<string, string>;
  /** Sent as JSON unless `headers` has a `content-type`. */
  body?: string;
  signal?: AbortSignal;
}

export interface HttpReply {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

export interface Refusal extends HttpReply {
  /** Undefined when the body is not JSON. */
  json: unknown;
  /** The vendor's own message, or an empty string. */
  reason: string;
}

export interface JsonCall<Reply> extends HttpCall {
  /** The shape that a successful reply must have. */
  reply?: z.ZodType<Reply>;
  /** The code for a refusal that its status alone would misjudge. */
  classify?: (refusal: Refusal) => ProviderErrorCode | undefined;
}

/** How a provider calls its vendor: one attempt, through the environment's proxy, with no redirects. */
export interface ProviderHttp {
  /** The parsed body of a 2xx reply. Anything else fails with a `ProviderError`. */
  json<Reply = unknown>(call: JsonCall<Reply>): Promise<Reply>;
  /** The reply, whatever its status. */
  send(call: HttpCall): Promise<HttpReply>;
}

export type FailureKind = 'transient' | 'throttled' | 'too_large' | 'text' | 'markup' | 'quota' | 'permanent';

const KIND_BY_CODE = {
  provider_unavailable: 'transient',
  provider_timeout: 'transient',
  provider_bad_reply: 'transient',
  provider_rate_limited: 'throttled',
  provider_request_too_large: 'too_large',
  // The words are the cause, as with a content filter. Thrown for a request, it means at least one of its texts.
  provider_refused_text: 'text',
  // The same words would be taken without their tags.
  provider_refused_markup: 'markup',
  provider_quota_exceeded: 'quota',
  provider_unauthorized: 'permanent',
  provider_rejected: 'permanent',
  unsupported_language_pair: 'permanent',
  source_language_required: 'permanent',
} as const satisfies Record<string, FailureKind>;

export type ProviderErrorCode = keyof typeof KIND_BY_CODE;

export function isProviderErrorCode(code: unknown): code is ProviderErrorCode {
  return typeof code === 'string' && Object.hasOwn(KIND_BY_CODE, code);
}

/** A failed request. The message is the provider's reason: short, readable and free of keys. */
export class ProviderError extends Error {
  override readonly name = 'ProviderError';
  readonly kind: FailureKind;
  readonly retryAfterMs: number | undefined;
  /** Whether the provider may have done the work, and so may charge for it. */
  readonly mayBeBilled: boolean;

  constructor(
    readonly code: ProviderErrorCode,
    message: string,
    options: ErrorOptions & { retryAfterMs?: number; mayBeBilled?: boolean } = {},
  ) {
    super(message, options);
    this.kind = KIND_BY_CODE[code];
    this.retryAfterMs = options.retryAfterMs;
    this.mayBeBilled = options.mayBeBilled ?? (code === 'provider_timeout' || code === 'provider_bad_reply');
  }

  /** The same failure, where it is known that the provider had begun the work. */
  asBilled(): ProviderError {
    return new ProviderError(this.code, this.message, { retryAfterMs: this.retryAfterMs, mayBeBilled: true });
  }
}
