import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Pool } from 'undici';
import { startGateway, type Gateway } from '../test/support/gateway.js';
import { median, row, timeOf, type Row } from './figures.js';

const [WRITE_KEY, READ_KEY] = ['writer', 'reader'];
const [SMALL, LARGE] = [1000, 100_000];
const CONNECTIONS = 32;
const ROUNDS = 9;
const ROUND_MS = 500;
const DELTAS = 300;

/** As little as Express can do: no middleware, no ETag, and bytes that are ready. */
const BARE_EXPRESS = `
  import express from 'express';
  import { json } from 'node:stream/consumers';
  const app = express().disable('x-powered-by').disable('etag');
  for (const [route, text] of await json(process.stdin)) {
    const bytes = Buffer.from(text);
    app.get(route, (request, response) => response.setHeader('Content-Type', 'application/json').end(bytes));
  }
  const server = app.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

interface Server {
  url: string;
  pid: number;
}

/** Cached reads with a read-only key against bare Express, and a one-phrase delta in a large catalog against a small one. */
export async function catalogs(): Promise<Row[]> {
  const apiKeys = [{ key: WRITE_KEY }, { key: READ_KEY, readCatalogs: ['small', 'large'] }];
  const gateway = await startGateway({ config: { apiKeys, defaultProvider: 'pseudo' }, key: WRITE_KEY });
  try {
    await fill(gateway, 'small', SMALL, ['es']);
    const reads = await readRates(gateway);
    await call(gateway, 'PUT', 'small', { sourceLocale: 'en', targetLocales: [] });
    await fill(gateway, 'large', LARGE, []);
    return [...reads, await deltaCost(gateway)];
  } finally {
    await gateway.stop();
  }
}

async function call(gateway: Gateway, method: string, path: string, body?: unknown) {
  const answer = await gateway.call(method, `/v1/catalogs/${path}`, { body });
  if (answer.status !== 200) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
  return answer;
}

async function fill(gateway: Gateway, name: string, size: number, targetLocales: string[]) {
  await call(gateway, 'PUT', name, { sourceLocale: 'en', targetLocales });
  const phrases = Array.from({ length: size }, (_, n) => ({
    id: `screen.label${n}`,
    text: `Open order ${n} for {name}`,
  }));
  await call(gateway, 'POST', `${name}/phrases`, phrases);
  while ((await call(gateway, 'GET', name)).json.translating) await new Promise((resolve) => setTimeout(resolve, 200));
  // A process that serves a catalog holds it in memory, and follows each write.
  await call(gateway, 'GET', `${name}/bundles/en`);
}

async function readRates(gateway: Gateway): Promise<Row[]> {
  const reads = [
    {
      figure: 'Cached phrase reads',
      route: '/v1/catalogs/:name/phrases/:id',
      path: 'small/phrases/screen.label7?locale=es',
    },
    {
      figure: 'Cached reads of a 1,000-phrase bundle',
      route: '/v1/catalogs/:name/bundles/:locale',
      path: 'small/bundles/es',
    },
  ];
  const bodies = await Promise.all(
    reads.map(async ({ route, path }) => [route, (await call(gateway, 'GET', path)).text]),
  );
  const child = spawn(process.execPath, ['--input-type=module', '-e', BARE_EXPRESS], {
    cwd: new URL('..', import.meta.url),
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  try {
    child.stdin.end(JSON.stringify(bodies));
    const bare = { url: String(await once(child.stdout, 'data')).trim(), pid: child.pid! };
    const rows: Row[] = [];
    for (const { figure, path } of reads) {
      const rounds = [];
      // In turns, so that a busy moment of the machine falls on both. The first round warms up.
      for (let round = 0; round <= ROUNDS; round++) rounds.push([await load(gateway, path), await load(bare, path)]);
      const medians = (field: 'rate' | 'perCpuSecond') =>
        [0, 1].map((side) => median(rounds.slice(1).map((pair) => pair[side][field]))) as [number, number];
      rows.push(row(`${figure}, against bare Express`, 'rate', ...medians('rate'), { atLeast: 0.7 }));
      if (process.platform === 'linux')
        rows.push(row(`${figure}, per second of the server's CPU`, 'rate', ...medians('perCpuSecond')));
    }
    return rows;
  } finally {
    child.kill();
  }
}

async function load({ url, pid }: Server, path: string) {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const request = { method: 'GET', path: `/v1/catalogs/${path}`, headers: { authorization: `Bearer ${READ_KEY}` } };
  const [cpuBefore, until] = [cpuSeconds(pid), performance.now() + ROUND_MS];
  let count = 0;
  const connection = async () => {
    for (; performance.now() < until; count++) {
      const { statusCode, body } = await pool.request(request);
      await body.dump();
      if (statusCode !== 200) throw new Error(`${path} answered ${statusCode}.`);
    }
  };
  const ms = await timeOf(() => Promise.all(Array.from({ length: CONNECTIONS }, connection)));
  const cpu = cpuSeconds(pid) - cpuBefore;
  await pool.close();
  return { rate: (1000 * count) / ms, perCpuSecond: count / cpu };
}

/** Of the thread that answers HTTP. */
function cpuSeconds(pid: number): number {
  return process.platform === 'linux' ? parseInt(readFileSync(`/proc/${pid}/schedstat`, 'utf8')) / 1e9 : NaN;
}

async function deltaCost(gateway: Gateway): Promise<Row> {
  const times = { large: [] as number[], small: [] as number[] };
  for (let round = 0; round < DELTAS; round++) {
    for (const name of ['large', 'small'] as const) {
      const { version } = (await call(gateway, 'PUT', `${name}/phrases/screen.label7`, { text: `Edit ${round}` })).json;
      const start = performance.now();
      const { full, phrases } = (await call(gateway, 'GET', `${name}/changes?since=${version - 1}`)).json;
      times[name].push(performance.now() - start);
      if (full || phrases.length !== 1) throw new Error('The delta is not one phrase.');
    }
  }
  return row(
    'A one-phrase delta among 100,000 phrases, against 1,000',
    'ms',
    median(times.large),
    median(times.small),
    { atMost: 1.2 },
  );
}
