import { setTimeout as sleep } from 'node:timers/promises';
import type { Writer } from './documents.js';
import { median, percentile, row, timeOf, type Row } from './figures.js';
import { redisMemory, withRig } from './rig.js';

const UNITS = 100_000;
const SEGMENTS = 50_000;
const PAGES = 21;

/** A large TMX file in and out, what so many corrections cost a job, and paging through a large job. */
export function corrections(writer: Writer): Promise<Row[]> {
  return withRig({}, async ({ gateway, redis, run }) => {
    async function call(method: string, path: string, body?: Buffer) {
      const answer = await gateway.call(method, path, { body });
      if (answer.status !== 200) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.text}`);
      return answer;
    }
    async function slowestPing(during: Promise<unknown>) {
      let going = true;
      const ended = during.finally(() => (going = false));
      const times = [];
      for (; going; await sleep(10)) times.push(await timeOf(() => call('GET', '/healthz')));
      await ended;
      return percentile(times, 0.99);
    }
    async function job(segments: number) {
      const text = Buffer.from(
        Array.from({ length: segments }, () => `${writer.sentence()} ${writer.sentence()}`).join('\n\n'),
      );
      let id = '';
      const ms = await timeOf(async () => ({ id } = await run(text, { format: 'text' })));
      return { id, ms };
    }
    async function pageMs(id: string, total: number) {
      const times = [];
      for (let page = 0; page < PAGES; page++) {
        const cursor = Math.floor(((total - 100) * page) / PAGES);
        times.push(await timeOf(() => call('GET', `/v1/jobs/${id}/segments?cursor=${cursor}`)));
      }
      return { first: times[0], later: median(times) };
    }

    const small = await job(1000);
    const without = await job(SEGMENTS);
    const idle = await slowestPing(sleep(1000));
    const tuv = (language: string) => `<tuv xml:lang="${language}"><seg>${writer.sentence()}</seg></tuv>`;
    const units = Array.from({ length: UNITS }, (_, n) => `<tu tuid="${n}">${tuv('en-US')}${tuv('es-ES')}</tu>\n`);
    const file = Buffer.from(`<tmx version="1.4"><header srclang="en-US"/><body>${units.join('')}</body></tmx>`);
    const before = await redisMemory(redis);
    let ping = 0;
    const importMs = await timeOf(async () => (ping = await slowestPing(call('POST', '/v1/corrections/import', file))));
    const stored = (await redisMemory(redis)) - before;
    const exportMs = await timeOf(() => call('GET', '/v1/corrections/export'));
    const large = await job(SEGMENTS);
    const [pages, smallPages] = [await pageMs(large.id, SEGMENTS), await pageMs(small.id, 1000)];
    const searchMs = await timeOf(() => call('GET', `/v1/jobs/${large.id}/segments?q=nowhere+to+be+found`));
    return [
      row('Importing 100,000 TMX units, against exporting them', 'ms', importMs, exportMs),
      row('`/healthz` at the 99th percentile meanwhile, against idle', 'ms', ping, idle),
      row('Those corrections in Redis, against the file', 'bytes', stored, file.length),
      row('A job of 50,000 segments beside them, against one without', 'ms', large.ms, without.ms),
      row('Its first page of segments, against the job', 'ms', pages.first, large.ms),
      row('A later page, against one of a job of 1,000 segments', 'ms', pages.later, smallPages.later, { atMost: 2 }),
      row('A search of its segments, against its first page', 'ms', searchMs, pages.first),
    ];
  });
}
