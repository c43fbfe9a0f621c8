import { createParser } from 'eventsource-parser';
import type { Changes } from '../../catalogs/schemas.js';
import { Transport, type CallOptions, type ClientOptions } from '../transport.js';
import { pause } from '../waiting.js';

/** Three of the gateway's heartbeats. */
const SILENCE_MS = 45_000;
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;

/** What a local copy needs of its catalog. */
interface FollowedCatalog {
  name: string;
  changes(query: { since?: string; locales?: string[] } & CallOptions): Promise<Changes>;
}

/** Where a local copy gets its news. */
export class Feed {
  constructor(
    readonly catalog: FollowedCatalog,
    private readonly options: ClientOptions,
    private readonly eventsPath: string,
  ) {}

  /** Gives each announced cursor, starting with the present one, and reconnects until `signal` aborts. */
  async listen(onCursor: (cursor: string | undefined) => void, signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      const heard = (cursor: string | undefined): void => {
        failures = 0;
        onCursor(cursor);
      };
      // Polling goes on meanwhile, and reports a gateway that is away.
      await this.connect(heard, signal).catch(() => undefined);
      await pause(backoffMs(failures), signal).catch(() => undefined);
    }
  }

  /** Not EventSource, which cannot send a key and which Node 20 lacks. */
  private async connect(onCursor: (cursor: string | undefined) => void, signal: AbortSignal): Promise<void> {
    const connection = new AbortController();
    const hangUp = (): void => connection.abort();
    let watchdog = setTimeout(hangUp, SILENCE_MS);
    const parser = createParser({ onEvent: ({ id }) => onCursor(id) });
    // The transport reads a body whole, so the stream is drained before it sees it.
    const streaming: typeof fetch = async (url, init) => {
      const response = await (this.options.fetch ?? fetch)(url, init);
      if (!response.ok) return response;
      const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
      for (let chunk; !(chunk = await reader.read()).done;) {
        clearTimeout(watchdog);
        watchdog = setTimeout(hangUp, SILENCE_MS);
        parser.feed(chunk.value);
      }
      return new Response();
    };
    signal.addEventListener('abort', hangUp);
    try {
      await new Transport({ ...this.options, fetch: streaming }).send(this.eventsPath, { signal: connection.signal });
    } finally {
      clearTimeout(watchdog);
      signal.removeEventListener('abort', hangUp);
    }
  }
}

/** With jitter, so that the clients of a restarted gateway do not all come back at once. */
export function backoffMs(failures: number): number {
  return Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures) * (1 + Math.random());
}
