import { setTimeout as sleep } from 'node:timers/promises';
import type { UsageReport } from '../../src/client/index.js';
import type { startCluster } from './cluster.js';
import { keyOf, TENANTS } from './workload.js';

type Cluster = Awaited<ReturnType<typeof startCluster>>;

/** All but the last have a budget, which is ample, so that reservations are made and nothing is refused. */
export const BUDGETS = Object.fromEntries(TENANTS.slice(0, -1).map((tenant) => [tenant, { charactersPerMonth: 1e12 }]));

/** The provider's own count of each tenant's requests, and of the characters that it may bill. */
export class ProviderBooks {
  readonly byTenant = Object.fromEntries(TENANTS.map((tenant) => [tenant, { requests: 0, characters: 0 }]));

  note(texts: string[], isBilled: boolean) {
    const tenant = TENANTS.find((each) => texts.some((text) => text.includes(`The ${each} `)));
    if (!tenant) return;
    this.byTenant[tenant].requests++;
    if (isBilled) this.byTenant[tenant].characters += texts.join('').length;
  }
}

/** For each tenant, a phrase in its catalog and a call in DeepL's format. */
export async function useOtherWaysIn(cluster: Cluster, round: number) {
  for (const tenant of TENANTS) {
    const key = keyOf(tenant);
    if (round === 0)
      await cluster.call('PUT', '/v1/catalogs/app', { key, body: { sourceLocale: 'en', targetLocales: ['es', 'de'] } });
    await cluster.call('PUT', `/v1/catalogs/app/phrases/p${round}`, {
      key,
      body: { text: `The ${tenant} phrase ${round}` },
    });
    const body = new FormData();
    body.set('target_lang', 'DE');
    body.set('file', new Blob([`The ${tenant} upload ${round}`]), 'upload.txt');
    await cluster.call('POST', '/v2/document', { body, headers: { authorization: `DeepL-Auth-Key ${key}` } });
  }
}

/** The ledger may lack only what killed workers had in flight: `mostLost` requests, of `longest` characters each. */
export async function compareUsage(
  cluster: Cluster,
  books: ProviderBooks,
  { mostLost, longest, signal }: { mostLost: number; longest: number; signal: AbortSignal },
) {
  const faults: string[] = [];
  const tenants = [];
  for (const tenant of TENANTS) {
    const get = async (path: string) => (await cluster.call('GET', path, { key: keyOf(tenant) })).json;
    const read = (): Promise<UsageReport> => get('/v1/usage?since=2000-01&by=label');
    const isBusy = async () => {
      const [{ translating }, { counts }, { budgets }] = [
        await get('/v1/catalogs/app'),
        await get('/v1/jobs?limit=1'),
        await read(),
      ];
      return translating || counts.queued + counts.running > 0 || budgets.some(({ reserved }) => reserved > 0);
    };
    while ((await isBusy()) && !signal.aborted) await sleep(100);

    const { total, rows, budgets } = await read();
    const received = { ...books.byTenant[tenant] };
    const counted = { requests: total.requests, characters: total.sentCharacters };
    const [requests, characters] = [received.requests - counted.requests, received.characters - counted.characters];
    if (requests < 0 || characters < 0 || characters > requests * longest) {
      faults.push(
        `The usage of ${tenant} is ${JSON.stringify(counted)}, and the provider has ${JSON.stringify(received)}.`,
      );
    }
    if (rows.length !== 3) faults.push(`The usage of ${tenant} lacks its jobs, its catalog or its uploads.`);
    if (budgets.some(({ reserved }) => reserved > 0)) faults.push(`Some of the budget of ${tenant} is still reserved.`);
    tenants.push({ tenant, counted, received });
  }
  const lost = tenants.reduce((sum, { counted, received }) => sum + received.requests - counted.requests, 0);
  if (lost > mostLost)
    faults.push(`The ledger lacks ${lost} requests, and at most ${mostLost} were in flight at a kill.`);
  return { faults, tenants };
}
