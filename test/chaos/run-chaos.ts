import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import pMap from 'p-map';
import { Webhook } from 'standardwebhooks';
import { DEFAULT_TIMINGS } from '../../src/core/timings.js';
import { hasEnded, type Job } from '../../src/jobs/model/job.js';
import { changeProse, startEngine } from '../support/engine.js';
import { startReceiver } from '../support/receiver.js';
import { allSettled, PROCESSES, startCluster, type Victim } from './cluster.js';
import { randomStream, type Random } from './random.js';
import { BUDGETS, compareUsage, ProviderBooks, useOtherWaysIn } from './usage.js';
import { COMMON, keyOf, planJob, POISON, TENANTS, TRANSLATORS, type PlannedJob } from './workload.js';

const CONCURRENCY = 16;
const PROVIDER_FAILURE_RATE = 0.05;
const RECEIVER_FAILURE_RATE = 0.25;
const CLIENTS = 4;
const REQUEST_LENGTH = 400;

export interface ChaosOptions {
  seed: number;
  jobs: number;
  kills: number;
  /** What has not happened by then is a fault. */
  limitSeconds: number;
  /** Ends the run sooner. */
  signal?: AbortSignal;
  onProgress?: (line: string) => void;
}

type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** The seed fixes the jobs, the victims and the sequence of failures. How they interleave is up to the machine. */
export async function runChaos(options: ChaosOptions) {
  const { seed, limitSeconds, onProgress = () => undefined } = options;
  const startedAt = performance.now();
  const signal = AbortSignal.any([
    AbortSignal.timeout(limitSeconds * 1000),
    ...(options.signal ? [options.signal] : []),
  ]);
  setMaxListeners(0, signal);
  const faults: string[] = [];
  const provider = await startFailingProvider(randomStream(seed, 'provider'));
  const receiver = await startReceiver();
  let cluster: Cluster | undefined;
  try {
    cluster = await startCluster(
      {
        providers: { main: provider.engine.provider({ concurrency: CONCURRENCY }) },
        apiKeys: TENANTS.map((tenant) => ({ tenant, key: keyOf(tenant) })),
        tenants: BUDGETS,
        jobs: { retryDelayMs: 100 },
        timings: DEFAULT_TIMINGS,
        webhooks: { allow: ['127.0.0.1'], timeoutSeconds: 2, retryDelaysSeconds: Array(100).fill(0.3) },
      },
      signal,
    );
    const verifiers = new Map<string, Webhook>();
    for (const tenant of TENANTS) {
      const { secret } = (await cluster.call('GET', '/v1/webhooks/secret', { key: keyOf(tenant) })).json;
      verifiers.set(tenant, new Webhook(secret));
    }
    const events = new Map<string, { id: string; type: string }>();
    const flakiness = randomStream(seed, 'receiver');
    receiver.replyAlways(({ body, headers }) => {
      if (flakiness.chance(RECEIVER_FAILURE_RATE))
        return flakiness.pick([500, 500, 429, 503, 'reset', 'reset', 'hang']);
      try {
        const verifier = verifiers.get(JSON.parse(body).data.label)!;
        const { type, data } = verifier.verify(body, headers) as { type: string; data: Job };
        const id = headers['webhook-id'];
        if ((events.get(data.id)?.id ?? id) !== id) faults.push(`Job ${data.id} has two webhook ids.`);
        events.set(data.id, { id, type });
      } catch (error) {
        faults.push(`A webhook does not verify: ${error}`);
      }
      return 204;
    });

    const victims = chooseVictims(options.kills, randomStream(seed, 'victims'));
    const accepted = await submitUnderFire(cluster, victims, receiver.url, { ...options, signal, onProgress });
    const waiting = () => [...accepted.keys()].filter((id) => !events.has(id)).length;
    onProgress(`All jobs are accepted; waiting for ${waiting()} webhooks`);
    while (waiting() > 0 && !signal.aborted) await sleep(100);

    const statuses: Record<string, number> = {};
    for (const [id, planned] of accepted) {
      const { status, json: job } = await cluster.call('GET', `/v1/jobs/${id}`, { key: keyOf(planned.tenant) });
      const fault = status === 200 ? faultOf(job, planned, events.get(id)?.type) : `answers ${status}`;
      if (fault) faults.push(`Job ${id} ${fault}.`);
      statuses[job.status] = (statuses[job.status] ?? 0) + 1;
    }
    let stored = 0;
    for (const tenant of TENANTS) {
      const { counts } = (await cluster.call('GET', `/v1/jobs?limit=1&label=${tenant}`, { key: keyOf(tenant) })).json;
      stored += Object.values<number>(counts).reduce((sum, count) => sum + count);
    }
    if (stored !== options.jobs) faults.push(`${options.jobs} jobs were submitted, and ${stored} are stored.`);

    const owners = await cluster.fileOwners();
    for (const id of owners) {
      if (!accepted.has(id) && !(await cluster.isDueForErasing(id))) faults.push(`The files of ${id} are orphans.`);
    }

    const kills = { api: 0, worker: 0, redis: 0 };
    for (const victim of victims) kills[victim === 'redis' ? victim : PROCESSES[victim]]++;
    // Only requests in flight may be sent twice, and Redis's death can take their locks with it.
    const mostRepeats = (kills.worker + kills.redis) * CONCURRENCY;
    if (provider.counts.repeated > mostRepeats)
      faults.push(`${provider.counts.repeated} requests were repeated, and at most ${mostRepeats} were in flight.`);
    const usage = await compareUsage(cluster, provider.books, {
      mostLost: kills.worker * CONCURRENCY,
      longest: REQUEST_LENGTH,
      signal,
    });
    faults.push(...usage.faults);
    if (provider.counts.mixed > 0) faults.push(`${provider.counts.mixed} requests held texts of two tenants.`);
    if (provider.engine.oversized.length > 0) faults.push("A request broke the provider's limits.");
    faults.push(...cluster.loggedErrors().map((line) => `An error was logged: ${line}`));
    return {
      faults,
      statuses,
      jobsWithFiles: owners.filter((id) => accepted.has(id)).length,
      kills,
      requests: provider.counts,
      usage: usage.tenants,
      webhooks: { arrived: events.size, calls: receiver.calls.length },
      seconds: Math.round((performance.now() - startedAt) / 1000),
    };
  } finally {
    await cluster?.stop();
    await Promise.all([provider.engine.close(), receiver.close()]);
  }
}

async function startFailingProvider(random: Random) {
  const counts = { all: 0, failed: 0, repeated: 0, shared: 0, mixed: 0 };
  const translated = new Set<string>();
  const books = new ProviderBooks();
  const engine = await startEngine({
    limits: { maxItemLength: REQUEST_LENGTH, maxArrayLength: 5, maxTotalLength: REQUEST_LENGTH },
    translate: (text, request) => changeProse(text, request, TRANSLATORS[request.to]),
    latencyMs: 40,
    record: false,
  });
  engine.replyAlways(({ texts, from, to }) => {
    counts.all++;
    const all = texts.join('\n');
    if (new Set(all.match(/note \d+/g)).size > 1) counts.shared++;
    if (TENANTS.filter((tenant) => all.includes(`The ${tenant} `)).length > 1) counts.mixed++;
    if (random.chance(PROVIDER_FAILURE_RATE)) {
      counts.failed++;
      const failure = random.pick([500, 502, 503, 'reset'] as const);
      // Its caller cannot know how far a request got whose connection was reset.
      books.note(texts, failure === 'reset');
      return failure;
    }
    books.note(texts, !all.includes(POISON));
    if (all.includes(POISON)) return 400;
    // A sample for detection may be a sentence that the memory has, and the breaker's test sentence is no job's.
    const own = texts.filter((text) => / note /.test(text) || (from !== undefined && text.includes(COMMON)));
    const keys = own.map((text) => `${to} ${text}`);
    if (keys.some((key) => translated.has(key))) counts.repeated++;
    for (const key of keys) translated.add(key);
  });
  return { engine, counts, books };
}

/** Of every four kills, one is of Redis, one of an API and two of workers. */
function chooseVictims(kills: number, random: Random): Victim[] {
  const victims: Victim[] = [];
  for (let kill = 0; kill < kills; kill++) {
    const victim = [random.between(2, 4), 'redis' as const, random.between(0, 1), random.between(2, 4)][kill % 4];
    victims.splice(random.between(0, victims.length), 0, victim);
  }
  return victims;
}

/** Each kill falls in the middle of a batch of submissions, so that there is always work to lose. */
async function submitUnderFire(
  cluster: Cluster,
  victims: Victim[],
  webhookUrl: string,
  { seed, jobs, signal, onProgress }: Required<ChaosOptions>,
) {
  const accepted = new Map<string, PlannedJob>();
  const timing = randomStream(seed, 'timing');

  async function submit(number: number) {
    const planned = planJob(number, randomStream(seed, `job ${number}`));
    const key = keyOf(planned.tenant);
    const { status, text, json } = await cluster.call('POST', '/v1/jobs', {
      body: encodeJob({ ...planned.body, webhookUrl, label: planned.tenant }, number),
      key,
      headers: { 'idempotency-key': `job-${number}` },
    });
    if (status >= 300) throw new Error(`Job ${number} was answered ${status}: ${text}`);
    accepted.set(json.id, planned);
    if (planned.fate === 'cancelled') await cluster.call('POST', `/v1/jobs/${json.id}/cancel`, { key });
  }

  for (const [round, victim] of victims.entries()) {
    signal.throwIfAborted();
    const [first, end] = [round, round + 1].map((each) => Math.floor((each * jobs) / victims.length));
    const numbers = Array.from({ length: end - first }, (_, index) => first + index);
    const trigger = timing.pick(numbers.slice(Math.floor(numbers.length / 2)));
    const downMs = timing.between(0, 1500);
    let killing: Promise<void> = Promise.resolve();
    const submitting = pMap(
      numbers,
      (number) => {
        if (number === trigger) (killing = cluster.killAndRestart(victim, downMs)).catch(() => undefined);
        return submit(number);
      },
      { concurrency: CLIENTS },
    );
    await allSettled([
      useOtherWaysIn(cluster, round),
      submitting,
      submitting.catch(() => undefined).then(() => killing),
    ]);
    onProgress(
      `${accepted.size} jobs accepted; killed ${victim === 'redis' ? 'Redis' : `${PROCESSES[victim]} ${victim}`}`,
    );
  }
  return accepted;
}

/** Every other page is uploaded as a file. */
function encodeJob({ text, ...options }: Record<string, unknown>, number: number) {
  if (options.format !== 'html' || number % 2 === 0) return { text, ...options };
  const form = new FormData();
  form.set('options', JSON.stringify(options));
  form.set('file', new Blob([text as string]), 'page.html');
  return form;
}

function faultOf(job: Job, { fate, translations }: PlannedJob, eventType: string | undefined) {
  if (!hasEnded(job.status)) return `is still ${job.status}, at ${job.progress.done} of ${job.progress.total} parts`;
  // About one part in 160,000 meets four of the provider's failures in a row.
  const unlucky = job.error?.attempts === 4 && job.error.code === 'provider_unavailable';
  if (job.status !== fate && !unlucky && !(fate === 'cancelled' && job.status === 'completed'))
    return `is ${job.status} (${job.error?.message}), and should be ${fate}`;
  if (job.status === 'completed' && !isDeepStrictEqual(job.translations, translations)) return 'has a wrong result';
  if (job.status === 'completed' && job.progress.done !== job.progress.total) return 'counted a part twice';
  if (eventType !== `job.${job.status}`) return `is ${job.status}, and its webhook was ${eventType ?? 'never sent'}`;
  return undefined;
}
