import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect, type AddressInfo } from 'node:net';

/** A forward proxy that reaches this machine only, and notes what it was asked for. */
export async function startProxy() {
  const seen: { method: string; target: string; authorization?: string }[] = [];
  const tunnels = new Set<{ destroy(): void }>();
  const note = ({ method, url, headers }) =>
    seen.push({ method, target: url, authorization: headers['proxy-authorization'] });

  const server = createServer((incoming, outgoing) => {
    note(incoming);
    const { port, pathname, search } = new URL(incoming.url!);
    const options = {
      host: '127.0.0.1',
      port,
      path: pathname + search,
      method: incoming.method,
      headers: incoming.headers,
      agent: false,
    };
    incoming.pipe(
      request(options, (reply) => reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers))).on('error', () =>
        outgoing.destroy(),
      ),
    );
  });
  server.on('connect', (incoming, client) => {
    note(incoming);
    const upstream = connect(Number(incoming.url!.split(':').at(-1)), '127.0.0.1', () => {
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    for (const socket of [client, upstream]) tunnels.add(socket.on('error', () => socket.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    async close() {
      for (const socket of tunnels) socket.destroy();
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
