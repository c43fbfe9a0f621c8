import { fork } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'undici';
import type { BareTask } from './bare-queue.js';
import type { Writer } from './documents.js';
import { median, percentile, row, timeOf, type Row } from './figures.js';
import { callDirectly, withRig, type Rig } from './rig.js';

const CONCURRENCY = 16;
const ROUNDS = 3;

/** Distinct texts that each fill one request. */
function partsOf(writer: Writer, count: number, length: number): string[] {
  return Array.from({ length: count }, () => {
    let text = writer.sentence();
    while (text.length < length) text += ` ${writer.sentence()}`;
    return text.slice(0, length);
  });
}

async function withBareQueue<Result>(
  { redis, engine }: Rig,
  use: (run: (task: BareTask) => Promise<number[]>, url: string) => Promise<Result>,
) {
  const child = fork(new URL('./bare-queue.ts', import.meta.url), [redis.url, engine.url, String(CONCURRENCY)]);
  const answer = async () => (await once(child, 'message'))[0] as number[];
  try {
    const [port] = await answer();
    return await use((task) => (child.send(task), answer()), `http://127.0.0.1:${port}`);
  } finally {
    child.kill();
  }
}

export async function providerBound(writer: Writer): Promise<Row[]> {
  const [parts, latencyMs] = [400, 200];
  const measure = (workers: number) =>
    withRig(
      { limits: { maxArrayLength: 1 }, latencyMs, concurrency: CONCURRENCY, workers },
      async ({ run, engine }) => {
        // Starts the threads and opens the connections.
        await run({ text: partsOf(writer, 2 * CONCURRENCY, 5000) });
        const times = [];
        for (let round = 0; round < ROUNDS; round++) {
          const text = partsOf(writer, parts, 1000);
          times.push(await timeOf(() => run({ text })));
        }
        const { mostInFlight } = engine;
        const directMs =
          workers > 0 ? 0 : await timeOf(() => callDirectly(engine, partsOf(writer, parts, 1000), CONCURRENCY));
        return { ms: median(times), mostInFlight, directMs };
      },
    );
  const [whole, one, four] = [await measure(0), await measure(1), await measure(4)];
  return [
    row(
      "A job of 400 parts, 200 ms provider, concurrency 16, against the provider's own time",
      'ms',
      whole.ms,
      (parts / CONCURRENCY) * latencyMs,
      { atMost: 1.05 },
    ),
    row('That job, against calling the provider directly at that concurrency', 'ms', whole.ms, whole.directMs),
    row('That job on 4 workers, against one', 'ms', four.ms, one.ms, { atMost: 1.1 }),
    row(
      "Most requests in flight on 4 workers, against the provider's concurrency",
      'count',
      four.mostInFlight,
      CONCURRENCY,
      { atMost: 1 },
    ),
  ];
}

export function throughput(writer: Writer): Promise<Row[]> {
  const parts = 3000;
  return withRig({ limits: { maxArrayLength: 1 }, concurrency: CONCURRENCY }, (rig) =>
    withBareQueue(rig, async (bare) => {
      const rounds = [];
      // The first round only warms both sides up.
      for (let round = 0; round <= ROUNDS; round++) {
        const text = partsOf(writer, parts, 5000);
        rounds.push([
          await timeOf(() => rig.run({ text }, { translations: 'false' })),
          ...(await bare({ calls: text })),
        ]);
      }
      const [measured, baseline] = [0, 1].map(
        (side) => (1000 * parts) / median(rounds.slice(1).map((times) => times[side])),
      );
      return [
        row(
          'Parts of 5 KB from upload to result, instant provider, against bare BullMQ jobs',
          'rate',
          measured,
          baseline,
          { atLeast: 0.4 },
        ),
      ];
    }),
  );
}

export function latency(writer: Writer): Promise<Row[]> {
  const roundTrips = 500;
  const compare = async (senders: ((text: string) => Promise<unknown>)[]) => {
    const times = senders.map((): number[] => []);
    for (let round = 0; round <= ROUNDS; round++) {
      for (const [side, send] of senders.entries())
        for (let trip = 0; trip < roundTrips; trip++) times[side].push(await timeOf(() => send(writer.sentence())));
    }
    // The first round only warms each side up.
    const [now, before, least] = times.map((each) => each.slice(roundTrips));
    return [
      row('A one-sentence job with ?wait=, median, against 0.1.0', 'ms', median(now), median(before)),
      row('The same, p99', 'ms', percentile(now, 0.99), percentile(before, 0.99)),
      row(
        'The median, against a bare Express route that queues one provider call and waits',
        'ms',
        median(now),
        median(least),
        { atMost: 1.8 },
      ),
    ];
  };
  const post = async (url: string, text: string) => {
    const options = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ text }) };
    await (await request(url, options)).body.json();
  };
  return withRig({}, (rig) =>
    withRig({ isRelease: true }, (release) =>
      withBareQueue(rig, (_bare, url) =>
        compare([(text) => rig.run({ text }), (text) => release.run({ text }), (text) => post(url, text)]),
      ),
    ),
  );
}
