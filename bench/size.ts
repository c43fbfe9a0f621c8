import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { request } from 'undici';
import type { Writer } from './documents.js';
import { MEGABYTE, percentile, row, timeOf, type Row } from './figures.js';
import { redisMemory, withRig, type Rig } from './rig.js';

const MAX_PAUSE_MS = 250;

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

export async function growth(writer: Writer): Promise<Row[]> {
  const rows: Row[] = [];
  for (const format of ['html', 'xml', 'text'] as const) {
    await withRig({}, async (rig) => {
      const times: number[] = [];
      // The first only starts the threads, which would otherwise flatter the ratio.
      for (const megabytes of [1, 1, 10, 100]) {
        const document = writer.document(format, megabytes * MEGABYTE);
        times.push(await timeOf(async () => download(rig, (await rig.run(document, { format })).id)));
      }
      const redisPeak = await redisMemory(rig.redis, 'used_memory_peak');
      rows.push(
        row(`10 MB of ${format} from upload to download, against 1 MB`, 'ms', times[2], times[1], { atMost: 12 }),
        row(`100 MB of ${format}, against 10 MB`, 'ms', times[3], times[2], { atMost: 12 }),
        row(
          `Peak memory of the gateway, against those 100 MB of ${format}`,
          'bytes',
          peakBytesOf(rig.gateway.pid),
          100 * MEGABYTE,
          { atMost: 12 },
        ),
        row(`Peak memory of Redis, against those 100 MB of ${format}`, 'bytes', redisPeak, 100 * MEGABYTE, {
          atMost: 4,
        }),
      );
    });
  }
  return rows;
}

export function pauses(writer: Writer): Promise<Row[]> {
  return withRig({}, async (rig) => {
    const probes = {
      '/healthz': async () => (await request(`${rig.gateway.url}/healthz`)).body.text(),
      'a small job': () => rig.run({ text: writer.sentence() }),
    };
    const sample = async (during: Promise<unknown>) => {
      let going = true;
      const sampling = Object.values(probes).map(async (probe) => {
        const times = [];
        for (; going; await sleep(10)) times.push(await timeOf(probe));
        return times;
      });
      await during.finally(() => (going = false));
      return Promise.all(sampling);
    };
    const document = writer.document('html', 50 * MEGABYTE);
    await sample(sleep(1000));
    const idle = await sample(sleep(5000));
    const posting = rig.gateway.call('POST', '/v1/jobs?from=en&to=es', {
      body: document,
      headers: { 'content-type': 'text/html' },
    });
    const splitting = await sample(posting);
    const running = await sample(
      rig.gateway.call('GET', `/v1/jobs/${(await posting).json.id}?wait=300&translations=false`),
    );
    return Object.keys(probes).flatMap((name, index) => [
      row(
        `p99 of ${name} while 50 MB is uploaded and split, against idle`,
        'ms',
        percentile(splitting[index], 0.99),
        percentile(idle[index], 0.99),
      ),
      row(`The longest of those, against ${MAX_PAUSE_MS} ms`, 'ms', percentile(splitting[index], 1), MAX_PAUSE_MS, {
        atMost: 1,
      }),
      row(
        'The longest while its parts then run at full speed and are assembled',
        'ms',
        percentile(running[index], 1),
        MAX_PAUSE_MS,
      ),
    ]);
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
    const used = await redisMemory(rig.redis, 'used_memory');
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
