import { EventEmitter, once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface ReceivedCall {
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, string>;
  body: string;
}

/** A status, a status with headers, no answer at all, or a dropped connection. */
export type Answer = number | { status: number; headers: Record<string, string> } | 'hang' | 'reset';

/** A function either returns its answer or writes the response itself. */
export type Reply = Answer | ((call: ReceivedCall, response: ServerResponse) => Answer | void | Promise<Answer | void>);

export interface Receiver {
  /** `http://127.0.0.1:PORT/hook`; any other path is answered too. */
  url: string;
  port: number;
  calls: ReceivedCall[];
  /** Replies for the next calls, one each. */
  replyInOrder(...replies: Reply[]): void;
  /** The reply once those are used up; 204 to begin with. */
  replyAlways(reply: Reply): void;
  /** The calls so far that match, as soon as there are `count` of them. */
  waitForCalls(count?: number, matches?: (call: ReceivedCall) => boolean): Promise<ReceivedCall[]>;
  close(): Promise<void>;
}

/** A webhook receiver on loopback that records its calls and answers as it is told. */
export async function startReceiver({ port: wantedPort = 0 } = {}): Promise<Receiver> {
  const calls: ReceivedCall[] = [];
  const arrivals = new EventEmitter().setMaxListeners(0);
  const scripted: Reply[] = [];
  let standing: Reply = 204;

  const server = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    // The caller was killed half-way.
    if (body === undefined) return;
    const call = { method: request.method!, path: request.url!, headers: request.headers, body } as ReceivedCall;
    const reply = scripted.shift() ?? standing;
    calls.push(call);
    arrivals.emit('call');

    const answer = typeof reply === 'function' ? await reply(call, response) : reply;
    if (answer === 'reset') request.socket.resetAndDestroy();
    else if (typeof answer === 'number') response.writeHead(answer).end();
    else if (typeof answer === 'object') response.writeHead(answer.status, answer.headers).end();
  });
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;

  return {
    url: `http://127.0.0.1:${port}/hook`,
    port,
    calls,
    replyInOrder: (...replies) => void scripted.push(...replies),
    replyAlways: (reply) => void (standing = reply),
    async waitForCalls(count = 1, matches = () => true) {
      while (calls.filter(matches).length < count) await once(arrivals, 'call');
      return calls.filter(matches);
    },
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
