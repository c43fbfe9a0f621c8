import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

export interface EngineRequest {
  texts: string[];
  markup: boolean;
  from: string | undefined;
  to: string;
  bytes: number;
  /** `performance.now()` on arrival. */
  at: number;
  /** Set once it is answered. */
  status?: number;
}

/** A status, a whole response, translations, a dropped connection, or nothing for the usual answer. */
export type EngineAnswer =
  number | { status: number; headers?: Record<string, string>; body?: string } | string[] | 'reset' | void;
export type EngineReply = EngineAnswer | ((request: EngineRequest) => EngineAnswer | Promise<EngineAnswer>);

export interface EngineLimits {
  maxItemLength?: number;
  maxArrayLength?: number;
  maxTotalLength?: number;
  maxRequestLength?: number;
}

export interface EngineOptions {
  /** Enforced here and declared to the gateway. Lengths are in UTF-16 units. */
  limits?: EngineLimits;
  translate?: (text: string, request: EngineRequest) => string;
  detect?: (text: string) => string;
  /** The codes that it lists, in place of the usual ones. */
  languages?: string[];
  latencyMs?: number;
  /** False for runs too long to keep every request. */
  record?: boolean;
}

const LANGUAGES = 'en es de fr it nl pl pt pt-pt ru uk ar he hi th ja ko zh-Hans zh-Hant sv tr cs'.split(' ');
export const VENDOR_LIMITS = {
  maxItemLength: 50_000,
  maxArrayLength: 1000,
  maxTotalLength: 50_000,
  maxRequestLength: Infinity,
};

export function breaksLimits(texts: readonly string[], bytes: number, own: EngineLimits = {}) {
  const lengths = texts.map((text) => text.length);
  const limits = { ...VENDOR_LIMITS, ...own };
  return (
    Math.max(...lengths) > limits.maxItemLength ||
    lengths.length > limits.maxArrayLength ||
    lengths.reduce((sum, length) => sum + length, 0) > limits.maxTotalLength ||
    bytes > limits.maxRequestLength
  );
}

/** Applies `change` to the prose of a text, and leaves its tags and entities alone. */
export function changeProse(
  text: string,
  { markup }: Pick<EngineRequest, 'markup'>,
  change: (prose: string) => string,
): string {
  if (!markup) return change(text);
  return text.replace(/(<[^>]*>|&\w+;)|[^<&]+/g, (match, kept) => kept ?? change(match));
}

export const shout = (text: string, request: Pick<EngineRequest, 'markup'>) =>
  changeProse(text, request, (prose) => prose.toUpperCase());
export const echo = (text: string) => text;

/** A strict provider on loopback that speaks Azure's protocol, refuses any request over its limits, and can be told to fail. */
export async function startEngine(options: EngineOptions = {}) {
  const events = new EventEmitter().setMaxListeners(0);
  const scripted: EngineReply[] = [];
  let standing: EngineReply;
  let inFlight = 0;

  async function answer(request: EngineRequest): Promise<Exclude<EngineAnswer, void>> {
    if (breaksLimits(request.texts, request.bytes, engine.limits)) {
      engine.oversized.push(request);
      return 413;
    }
    const reply = scripted.length > 0 ? scripted.shift() : standing;
    if (options.latencyMs) await sleep(options.latencyMs);
    const told = typeof reply === 'function' ? await reply(request) : reply;
    return told ?? request.texts.map((text) => engine.translate(text, request));
  }

  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url!, 'http://engine');
    const json = (status: number, body: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (url.pathname === '/languages')
      return json(200, { translation: Object.fromEntries((options.languages ?? LANGUAGES).map((code) => [code, {}])) });
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const request: EngineRequest = {
      texts: JSON.parse(body.toString()).map(({ Text }: { Text: string }) => Text),
      markup: url.searchParams.get('textType') === 'html',
      from: url.searchParams.get('from') ?? undefined,
      to: url.searchParams.get('to')!,
      bytes: body.length,
      at: performance.now(),
    };
    if (options.record !== false) engine.requests.push(request);
    engine.mostInFlight = Math.max(engine.mostInFlight, ++inFlight);
    events.emit('request');
    const told = await answer(request);
    inFlight--;

    if (told === 'reset') incoming.socket.resetAndDestroy();
    else if (typeof told === 'number')
      json(told, { error: { code: told * 1000, message: `The engine said ${told}.` } });
    else if (!Array.isArray(told)) response.writeHead(told.status, told.headers).end(told.body);
    else {
      const detection = (index: number) =>
        !request.from && { detectedLanguage: { language: engine.detect(request.texts[index]), score: 1 } };
      json(
        200,
        told.map((text, index) => ({ ...detection(index), translations: [{ text, to: request.to }] })),
      );
    }
    request.status = told === 'reset' ? 0 : response.statusCode;
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const engine = {
    url,
    limits: options.limits ?? {},
    translate: options.translate ?? shout,
    detect: options.detect ?? (() => 'en'),
    requests: [] as EngineRequest[],
    /** Those that broke a limit. */
    oversized: [] as EngineRequest[],
    mostInFlight: 0,
    /** Its entry under `providers:`. */
    provider: (settings: Record<string, unknown> = {}) => ({
      type: 'azure',
      url,
      apiKey: 'engine-secret',
      limits: options.limits,
      ...settings,
    }),
    /** Every text of the requests that it translated, and so would bill. */
    paidTexts: () => engine.requests.filter(({ status }) => status === 200).flatMap(({ texts }) => texts),
    /** Replies for the next requests, one each. */
    replyInOrder: (...replies: EngineReply[]) => void scripted.push(...replies),
    /** The reply once those are used up. */
    replyAlways: (reply: EngineReply) => void (standing = reply),
    /** Answers nothing, after the next `except` requests, until the returned function is called. */
    hold(except = 0) {
      let release!: () => void;
      const released = new Promise<void>((resolve) => (release = resolve));
      engine.replyInOrder(...Array.from({ length: except }, () => undefined));
      engine.replyAlways(() => released);
      return release;
    },
    async waitForRequests(count: number, matches: (request: EngineRequest) => boolean = () => true) {
      while (engine.requests.filter(matches).length < count) await once(events, 'request');
    },
    /** Back to how it started. */
    reset() {
      scripted.length = engine.requests.length = engine.oversized.length = engine.mostInFlight = 0;
      standing = undefined;
      Object.assign(engine, {
        limits: options.limits ?? {},
        translate: options.translate ?? shout,
        detect: options.detect ?? (() => 'en'),
      });
    },
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
  return engine;
}

export type Engine = Awaited<ReturnType<typeof startEngine>>;
