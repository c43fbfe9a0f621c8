import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export const KEY = 'k3y/s3cret+0123456789';

export interface VendorRequest {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface VendorReply {
  status?: number;
  headers?: Record<string, string>;
  /** A string is sent as it is, anything else as JSON. */
  body?: unknown;
}

/** What a vendor understood of a request, in its own language codes. */
export interface Order {
  texts: string[];
  from?: string;
  to: string;
  markup: boolean;
}

export type Translate = (order: Order) => { text: string; from: string }[];

/** One vendor's documented behaviour. */
export interface Protocol {
  /** Its entry under `providers:`. */
  entry(url: string, key?: string): Record<string, unknown>;
  /** The answer to a call other than a translation, such as the language list. */
  other?(request: VendorRequest): VendorReply | undefined;
  translate(request: VendorRequest, translate: Translate): VendorReply;
  /** Its real refusals, by the code that each must get. */
  refusals: Record<string, VendorReply[]>;
}

export type Vendor = Awaited<ReturnType<typeof startVendor>>;

/** A local server that speaks a vendor's protocol. It "translates" into capitals. */
export async function startVendor(protocol: Protocol, tls?: ServerOptions) {
  const requests: VendorRequest[] = [];
  const otherRequests: VendorRequest[] = [];
  const orders: Order[] = [];
  const script: (VendorReply | 'stall' | 'reset')[] = [];
  const translate: Translate = (order) => {
    orders.push(order);
    return order.texts.map((source) => ({ text: capitals(source, order.markup), from: order.from ?? detect(source) }));
  };

  function answer(request: VendorRequest) {
    const other = protocol.other?.(request);
    (other ? otherRequests : requests).push(request);
    return other ?? script.shift() ?? protocol.translate(request, translate);
  }

  async function serve(incoming: IncomingMessage, outgoing: ServerResponse) {
    const reply = answer({
      method: incoming.method!,
      url: new URL(incoming.url!, url),
      headers: incoming.headers,
      body: await text(incoming),
    });
    if (reply === 'stall') return;
    if (reply === 'reset') return void incoming.socket.destroy();
    const { status = 200, headers, body = '' } = reply;
    if (typeof body === 'string') return void outgoing.writeHead(status, headers).end(body);
    outgoing.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  }

  const server = (tls ? createTlsServer(tls, serve) : createServer(serve)).listen(0, '127.0.0.1');
  let connections = 0;
  server.on('connection', () => connections++);
  await once(server, 'listening');
  const url: string = `${tls ? 'https' : 'http'}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    entry: protocol.entry(url),
    requests,
    otherRequests,
    orders,
    connections: () => connections,
    /** Answers the next translation requests so, and later ones as usual. */
    replyInOrder: (...replies: typeof script) => void script.push(...replies),
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

/** Each vendor refuses a text with this word in its own way, if it has one. */
export function isUnwanted(text: string) {
  return text.includes('xyzzy');
}

export function codePoints(texts: string[]) {
  return [...texts.join('')].length;
}

function capitals(source: string, markup: boolean) {
  return source.replace(markup ? /(<[^>]*>|&\w+;)|[^<&]+/g : /()[^]+/g, (match, kept) => kept || match.toUpperCase());
}

function detect(source: string) {
  return /pleut/.test(source) ? 'fr' : /Zug/.test(source) ? 'de' : /chove/.test(source) ? 'pt' : 'en';
}
