import pMap from 'p-map';
import type { Writer } from './documents.js';
import { MEGABYTE, row, type Row } from './figures.js';
import { processorMsOf, redisProcessorMs, withRig, type Rig } from './rig.js';

const JOBS = 2000;

/** The processor time of Redis and of the gateway, for each of the things that `work` says it did. */
async function costOf({ redis, gateway }: Rig, work: () => Promise<number>): Promise<[number, number]> {
  const read = async () => [await redisProcessorMs(redis), processorMsOf(gateway.pid)];
  const before = await read();
  const count = await work();
  const after = await read();
  return [(after[0] - before[0]) / count, (after[1] - before[1]) / count];
}

/** How many gateway processes it takes to keep one Redis busy follows from these ratios. */
export function capacity(writer: Writer): Promise<Row[]> {
  return withRig({}, async (rig) => {
    const jobs = async () =>
      (await pMap(Array(JOBS), () => rig.run({ text: writer.sentence() }), { concurrency: 32 })).length;
    const parts = async () =>
      (await rig.run(writer.document('html', 10 * MEGABYTE), { format: 'html' })).usage.requests;
    // The first of each warms up.
    await Promise.all([jobs(), parts()]);
    return [
      row("Redis's processor time for a one-sentence job, against the gateway's", 'ms', ...(await costOf(rig, jobs))),
      row('The same for a part of 30,000 characters of HTML', 'ms', ...(await costOf(rig, parts))),
    ];
  });
}
