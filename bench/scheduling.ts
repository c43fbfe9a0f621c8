import pMap from 'p-map';
import type { Writer } from './documents.js';
import { median, row, sum, timeOf, type Row } from './figures.js';
import { callDirectly, withRig, type Rig } from './rig.js';

const CLIENTS = 64;

const pageOf = (paragraphs: string[]) => `<p>${paragraphs.join('</p>\n<p>')}</p>`;

/** Characters that the provider received, against the distinct ones among them. */
async function overpayment(figure: string, { engine }: Rig, from: string | undefined, post: () => Promise<unknown>) {
  engine.reset();
  await post();
  const paid = engine.paidTexts().flatMap((text) => text.split(/<\/?p>/));
  const lengthOf = (texts: Iterable<string>) => sum([...texts].map(({ length }) => length));
  const named = `${figure}, ${from ? 'with' : 'without'} from: characters sent, against distinct ones`;
  return row(named, 'count', lengthOf(paid), lengthOf(new Set(paid)), { atMost: from ? 1.02 : 1.15 });
}

export async function payOnce(writer: Writer): Promise<Row[]> {
  const sentences = (count: number) => Array.from({ length: count }, () => writer.sentence());
  const rows: Row[] = [];
  for (const workers of [1, 3]) {
    await withRig({ record: true, latencyMs: 50, workers }, async (rig) => {
      const on = workers === 1 ? '1 worker' : `${workers} workers`;
      for (const from of ['en', undefined]) {
        const post = (text: string) => rig.run({ text, format: 'html', from }, { translations: 'false' });
        const page = pageOf(sentences(600));
        const menu = sentences(20).map((sentence) => sentence.slice(-12).trim());
        const footer = sentences(10);
        const pages = Array.from({ length: 50 }, () => pageOf([...menu, ...sentences(8), ...footer]));
        rows.push(
          await overpayment(`One page 20 times at once, ${on}`, rig, from, () => pMap(Array(20).fill(page), post)),
          await overpayment(`50 pages with a menu and footer, 4 at a time, ${on}`, rig, from, () =>
            pMap(pages, post, { concurrency: 4 }),
          ),
        );
      }
    });
  }
  return rows;
}

export function sharing(writer: Writer): Promise<Row[]> {
  const [jobs, concurrency] = [2000, 8];
  return withRig({ latencyMs: 200, concurrency }, async ({ run, engine }) => {
    const sentences = () => Array.from({ length: jobs }, () => writer.sentence());
    const viaGateway = () => pMap(sentences(), (text) => run({ text }), { concurrency: 500 });
    // The first round only warms the gateway up.
    const times = [];
    for (let round = 0; round < 4; round++) times.push(await timeOf(viaGateway));
    const baseline = await timeOf(() => callDirectly(engine, sentences(), concurrency));
    const figure = 'Calling a 200 ms provider 2,000 times at concurrency 8, against 2,000 one-sentence jobs';
    return [row(figure, 'ms', baseline, median(times.slice(1)), { atLeast: 8 })];
  });
}

export function fairness(writer: Writer): Promise<Row[]> {
  const concurrency = 8;
  const apiKeys = ['busy', 'quiet'].map((tenant) => ({ tenant, key: `${tenant}-key-0123456789abcdef` }));
  const [busy, quiet] = apiKeys.map(({ key }) => ({ key }));
  const options = { record: true, limits: { maxArrayLength: 1 }, latencyMs: 200, concurrency, config: { apiKeys } };
  return withRig(options, async ({ gateway, engine }) => {
    const release = engine.hold();
    await pMap(Array(5000).keys(), () => gateway.submit({ text: writer.sentence() }, busy), { concurrency: CLIENTS });
    const { id } = await gateway.submit({ text: 'A one-liner' }, quiet);
    const before = engine.requests.length;
    release();
    await gateway.finished(id, quiet);
    const place = engine.requests.findIndex(({ texts }) => texts[0] === 'A one-liner') + 1 - before;
    const figure = "Requests until a one-liner behind another tenant's 5,000 jobs has gone, against the concurrency";
    return [row(figure, 'count', place, concurrency, { atMost: 2 })];
  });
}
