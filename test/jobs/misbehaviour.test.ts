import fc from 'fast-check';
import { shout, type Engine, type EngineAnswer, type EngineRequest } from '../support/engine.js';
import { sharedGateway } from '../support/shared-gateway.js';

const SEED = Number(process.env.MISBEHAVIOUR_SEED ?? 1);
const JOBS_PER_CHAIN = Number(process.env.MISBEHAVIOUR_JOBS ?? 10);
const CHAINS = [0, 1, 2, 3];
const QUOTA = { status: 403, body: JSON.stringify({ error: { code: 403001, message: 'The quota is used up.' } }) };
/** Every word of a job is distinct, and its first letter tells its language. */
const WORD = /[ed]\d+z/g;

const between = (min: number, max: number) => fc.integer({ min, max });
const setups = fc.sample(
  fc.record({
    limits: fc.record({
      maxItemLength: between(30, 300),
      maxArrayLength: between(1, 6),
      maxTotalLength: between(30, 600),
      maxRequestLength: between(80, 900),
    }),
    markup: fc.boolean(),
    concurrency: between(1, 4),
  }),
  { seed: SEED, numRuns: 2 * CHAINS.length },
);
const shared = sharedGateway(
  Object.fromEntries(
    setups.map(({ limits, ...settings }, index) => [
      `p${index}`,
      {
        limits,
        detect: (text: string) => (/d\d+z/.test(text) ? 'de' : 'en'),
        settings: { ...settings, fallback: index % 2 === 0 ? [`p${index + 1}`] : [] },
      },
    ]),
  ),
);

function dice(seed: number) {
  const rolls = fc.sample(fc.noBias(between(0, 999_999)), { seed, numRuns: 5000 });
  let next = 0;
  const below = (bound: number) => rolls[next++ % rolls.length] % bound;
  const some = <Value>(most: number, make: () => Value) => Array.from({ length: 1 + below(most) }, make);
  return { below, some, pick: <Value>(...values: Value[]) => values[below(values.length)] };
}
type Dice = ReturnType<typeof dice>;

let words = 0;

function randomJob({ below, some, pick }: Dice) {
  const html = below(3) > 0;
  const from = pick('en', undefined);
  const item = () => {
    const letter = from ? 'e' : pick('e', 'd');
    const word = () => `${letter}${words++}z`;
    const phrase = (depth: number): string => {
      const kind = below(depth < 2 ? 14 : 10);
      if (kind === 0) return `${word()} cart`;
      if (kind === 1) return `${word()} {0}`;
      if (kind === 2 && html) return `${word()} <img src="1"> &amp;`;
      if (kind < 10 || !html) return word();
      return `<b>${some(3, () => phrase(depth + 1)).join(' ')}</b>`;
    };
    const paragraphs = some(4, () => some(3, () => `${some(6, () => phrase(0)).join(' ')}!`).join(' '));
    if (below(4) === 0) paragraphs.push(paragraphs[0]);
    return html ? `<p>${paragraphs.join('</p>\n<p>')}</p>` : paragraphs.join('\n\n');
  };
  const items = some(3, item);
  return {
    text: below(2) ? [...items, '', items[0]] : items[0],
    format: html ? 'html' : 'text',
    from,
    to: pick(['es'], ['es', 'fr'], ['de', 'fr']),
    glossary: pick(undefined, { fr: { cart: 'panier' } }),
    memory: below(2) === 0,
  };
}

function expectedOf({ text, format, to, glossary }: ReturnType<typeof randomJob>) {
  const translate = (item: string, target: string) => {
    if (target === 'de' && /d\d+z/.test(item)) return item;
    const shouted = shout(item, { markup: format === 'html' });
    return glossary && target === 'fr' ? shouted.replaceAll('CART', 'panier') : shouted;
  };
  const translateAll = (target: string) =>
    Array.isArray(text) ? text.map((item) => translate(item, target)) : translate(text, target);
  return Object.fromEntries(to.map((target) => [target, translateAll(target)]));
}

/** `faults` gets each word that is sent after it was answered well, or as the wrong language. */
function misbehaving({ below, pick }: Dice, faults: string[]) {
  const answered = new Set<string>();
  return (request: EngineRequest): EngineAnswer => {
    const keysOf = (text: string) => (text.match(WORD) ?? []).map((word) => `${word} into ${request.to}`);
    for (const key of request.texts.flatMap(keysOf)) {
      if (answered.has(key)) faults.push(`${key} again`);
      if (request.from && request.from[0] !== key[0]) faults.push(`${key} from ${request.from}`);
    }
    if (below(6) === 0) return pick<EngineAnswer>(500, 500, 'reset', 413, 413, QUOTA, 401);
    return request.texts.map((text) => {
      const good = shout(text, request);
      const spoilt = pick(
        '',
        good.replace(/<[gxc]\d+\/?>|\{\d+\}/, ''),
        good.replace(/<x\d+\/>|\{\/\d+\}/, '$&$&'),
        good.replace(/<\/p><p>|\n\n/, ' '),
        request.markup ? `${good}</p><script>` : good,
      );
      if (below(4) === 0 && spoilt !== good) return spoilt;
      for (const key of keysOf(text)) answered.add(key);
      return good;
    });
  };
}

test('whatever engines do and however often a job is stopped, it ends right, within the limits, and pays once', async () => {
  const { gateway } = shared;
  async function exercise(chain: number, round: number) {
    const random = dice(SEED * 100_000 + chain * 1000 + round);
    const engines: Engine[] = [shared[`p${2 * chain}`], shared[`p${2 * chain + 1}`]];
    const request = { ...randomJob(random), provider: `p${2 * chain}` };
    const faults: string[] = [];
    const reply = misbehaving(random, faults);
    for (const engine of engines) engine.replyAlways(reply);

    let job = await gateway.submit(request);
    for (let stops = random.below(3); stops > 0; stops--) {
      await gateway.call('GET', `/v1/jobs/${job.id}?wait=0.0${1 + random.below(5)}`);
      await gateway.call('POST', `/v1/jobs/${job.id}/cancel`);
      await gateway.call('POST', `/v1/jobs/${job.id}/retry`);
    }
    while ((job = await gateway.finished(job.id)).status === 'failed') {
      expect(job.error!.code).toMatch(/^provider_/);
      await gateway.call('POST', `/v1/jobs/${job.id}/retry`);
    }
    const oversized = engines.flatMap((engine) => engine.oversized);
    expect({ request, translations: job.translations, faults, oversized }).toEqual({
      request,
      translations: expectedOf(request),
      faults: [],
      oversized: [],
    });
  }
  await Promise.all(
    CHAINS.map(async (chain) => {
      for (let round = 0; round < JOBS_PER_CHAIN; round++) await exercise(chain, round);
    }),
  );
});
