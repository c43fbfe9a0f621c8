import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { request } from 'undici';
import type { Writer } from './documents.js';
import { median, MEGABYTE, percentile, row, sum, timeOf, type Row } from './figures.js';
import { redisMemory, withRig, type Rig } from './rig.js';

const MAX_PAUSE_MS = 150;

/** Linux's record of a process's largest resident size. */
function peakBytesOf(pid: number): number {
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]);
}

/** Gives the size of the result. */
async function download({ gateway }: Rig, id: string, to = 'es'): Promise<number> {
  let bytes = 0;
  for await (const chunk of (await request(`${gateway.url}/v1/jobs/${id}/result?to=${to}`)).body) bytes += chunk.length;
  return bytes;
}

/** The most that Redis holds during `work`, less its translation memory. */
async function redisPeakDuring({ redis }: Rig, work: Promise<unknown>): Promise<number> {
  const memoryKeys = ['entries', 'used'].map((name) => `transplice:tenant:default:memory:${name}`);
  const sample = async () => {
    const sizes = memoryKeys.map((key) => redis.client.memory('USAGE', key, 'SAMPLES', 500));
    return (await redisMemory(redis)) - sum((await Promise.all(sizes)).map(Number));
  };
  return Math.max(...(await sampleDuring(work, 250, sample)));
}

async function sampleDuring(work: Promise<unknown>, pauseMs: number, sample: () => Promise<number>): Promise<number[]> {
  let going = true;
  const ended = work.finally(() => (going = false));
  const samples = [];
  for (; going; await sleep(pauseMs)) samples.push(await sample());
  await ended;
  return samples;
}

export async function growth(writer: Writer): Promise<Row[]> {
  const rows: Row[] = [];
  for (const format of ['html', 'xml', 'text'] as const) {
    // The first only starts a thread.
    const documents = [1, 10, 10, 10, 100].map((megabytes) => writer.document(format, megabytes * MEGABYTE));
    const measure = (isRelease: boolean, some: Buffer[]) =>
      withRig({ isRelease }, async (rig) => {
        const times: number[] = [];
        const translateAll = async () => {
          for (const document of some)
            times.push(await timeOf(async () => download(rig, (await rig.run(document, { format })).id)));
        };
        const redisBytes = await redisPeakDuring(rig, translateAll());
        return { times, redisBytes, gatewayBytes: peakBytesOf(rig.gateway.pid) };
      });
    const large = [await measure(false, documents.slice(0, -1)), await measure(true, documents.slice(0, -1))];
    const [now, before] = [await measure(false, documents.slice(-1)), await measure(true, documents.slice(-1))];
    const [nowMs, beforeMs] = large.map(({ times }) => median(times.slice(1)));
    rows.push(
      row(`10 MB of ${format} from upload to download, against 0.1.0`, 'ms', nowMs, beforeMs, { atMost: 0.5 }),
      row(`100 MB of ${format}, against 0.1.0`, 'ms', now.times[0], before.times[0], { atMost: 0.5 }),
      row("The gateway's peak memory for it, against 0.1.0", 'bytes', now.gatewayBytes, before.gatewayBytes),
      row('The same, against the document', 'bytes', now.gatewayBytes, 100 * MEGABYTE, { atMost: 5 }),
      row("Redis's peak memory for it, against 0.1.0", 'bytes', now.redisBytes, before.redisBytes),
      row('The same, against the document', 'bytes', now.redisBytes, 100 * MEGABYTE, { atMost: 1 }),
    );
  }
  return rows;
}

export async function pauses(writer: Writer): Promise<Row[]> {
  const document = writer.document('html', 50 * MEGABYTE);
  const measure = (isRelease: boolean) =>
    withRig({ isRelease }, async (rig) => {
      const probes = [
        async () => (await request(`${rig.gateway.url}/healthz`)).body.text(),
        () => rig.run({ text: writer.sentence() }),
      ];
      const probeDuring = (work: Promise<unknown>) =>
        Promise.all(probes.map((probe) => sampleDuring(work, 10, () => timeOf(probe))));
      await probeDuring(sleep(1000));
      return probeDuring(rig.run(document, { format: 'html' }));
    });
  const [now, before] = [await measure(false), await measure(true)];
  return ['/healthz', 'a small job'].flatMap((name, index) => {
    const [p99, longest] = [0.99, 1].map((share) => [now, before].map((times) => percentile(times[index], share)));
    return [
      row(`p99 of ${name} while 50 MB of HTML is translated, against 0.1.0`, 'ms', p99[0], p99[1]),
      row('The longest of those, against 0.1.0', 'ms', longest[0], longest[1], { atMost: MAX_PAUSE_MS / longest[1] }),
    ];
  });
}

export function storage(writer: Writer): Promise<Row[]> {
  const [pages, targets] = [5000, ['es', 'fr', 'de']];
  return withRig({}, async (rig) => {
    let bytes = 0;
    const translate = async () => {
      const page = writer.document('html', 50_000);
      const { id } = await rig.run(page, { format: 'html', to: targets.join() });
      for (const size of [page.length, ...(await Promise.all(targets.map((to) => download(rig, id, to))))])
        bytes += size;
    };
    await pMap(Array(pages), translate, { concurrency: 8 });
    const used = await redisMemory(rig.redis);
    return [
      row(
        'Redis after 5,000 pages of 50 KB into 3 languages, against their sources and results',
        'bytes',
        used,
        bytes,
        { atMost: 1 },
      ),
    ];
  });
}
