import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { messageOf, StartupError } from '../core/errors.js';

/** Longer than the idle time-out of common load balancers, so that they, not we, close an idle connection. */
const KEEP_ALIVE_MS = 75_000;
const GRACE_MS = 30_000;

export interface Listener {
  url: string;
  /** Finishes the requests in progress. */
  close(): Promise<void>;
}

export async function listen(api: RequestListener, host: string, port: number): Promise<Listener> {
  // A request that expects 100 Continue gets it from the code that reads its body.
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, maxHeaderSize: 64 * 1024 }, api).on(
    'checkContinue',
    api,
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
