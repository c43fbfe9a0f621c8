import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerOptions } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, StartupError } from '../core/errors.js';
import { timings } from '../core/timings.js';

/** Longer than the idle time-out of common load balancers, so that they, not we, close an idle connection. */
const KEEP_ALIVE_MS = 75_000;
const GRACE_MS = 30_000;
const HEADERS_MS = 60_000;
const MIN_PROGRESS_BYTES = 2 ** 20;

export interface Api {
  answer: RequestListener;
  /** For Node to make its requests and responses of. */
  classes?: Pick<ServerOptions, 'IncomingMessage' | 'ServerResponse'>;
}

export interface Listener {
  url: string;
  /** Finishes the requests in progress. */
  close(): Promise<void>;
}

export async function listen(api: Api, host: string, port: number): Promise<Listener> {
  const answer: RequestListener = (request, response) => {
    if (request.headers['content-length'] ?? request.headers['transfer-encoding']) cutOffIfSlow(request);
    api.answer(request, response);
  };
  // Node's own limit on a request's time would also end a large upload that is making progress.
  const timeouts = { requestTimeout: 0, headersTimeout: HEADERS_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  // A request that expects 100 Continue gets it from the code that reads its body.
  const server = createServer({ ...timeouts, ...api.classes, maxHeaderSize: 64 * 1024 }, answer).on(
    'checkContinue',
    answer,
  );
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new StartupError(
      `Cannot listen on ${host}, port ${port} (${messageOf(error)}). Choose another with --port or --host.`,
    );
  }
  const { address, family, port: bound } = server.address() as AddressInfo;
  return {
    url: `http://${family === 'IPv6' ? `[${address}]` : address}:${bound}`,
    async close() {
      const closingIdle = setInterval(() => server.closeIdleConnections(), 50);
      const closingAll = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearInterval(closingIdle);
      clearTimeout(closingAll);
    },
  };
}

/** Covers every body, also one that no route reads. */
function cutOffIfSlow(request: IncomingMessage): void {
  const { socket } = request;
  let { bytesRead } = socket;
  const timer = setInterval(() => {
    if (request.complete || socket.destroyed) clearInterval(timer);
    else if (socket.bytesRead - bytesRead < MIN_PROGRESS_BYTES) socket.destroy();
    ({ bytesRead } = socket);
  }, timings.slowRequestMs).unref();
  request.once('close', () => clearInterval(timer));
}
