// How the console and the command speak of a job.

import { groupBy } from './group-by.js';

interface Wait {
  reason: 'turn' | 'rate_limit' | 'provider_throttled' | 'provider_down' | 'another_job';
  provider?: string;
  until?: string;
}

/** What a job waits for, in a few plain words that can follow its progress. */
export function describeWait({ waitingFor }: { waitingFor?: Wait }): string | undefined {
  if (!waitingFor) return undefined;
  const { reason, provider = 'the provider', until } = waitingFor;
  const end = until ? `, until ${new Date(until).toLocaleTimeString()}` : '';
  return {
    turn: `waiting for its turn at ${provider}`,
    rate_limit: `waiting for the rate limit of ${provider}${end}`,
    provider_throttled: `${provider} has asked for a pause${end}`,
    provider_down: `waiting for ${provider}, which is down`,
    another_job: 'waiting for a job with the same text',
  }[reason];
}

/** `main` if it has every target, or else `asia (ja, ko) and main (de)`. */
export function describeProviders({ providers }: { providers: Record<string, string> }): string {
  const names = [...new Set(Object.values(providers))];
  if (names.length === 1) return names[0]!;
  const targetsOf = (name: string): string[] => Object.keys(providers).filter((to) => providers[to] === name);
  return new Intl.ListFormat('en').format(names.map((name) => `${name} (${targetsOf(name).join(', ')})`));
}

const WHY_LEFT: Record<string, string> = {
  data: 'as data',
  key: 'by their key',
  word: 'as lone words that may be codes',
  name: 'as names',
  boolean: 'as true or false',
  metadata: 'as metadata',
  other_language: 'as another language',
  not_listed: 'as not in "fields"',
  skipped: 'by "skipFields"',
};

/** A plan's fields by what becomes of them, the translated first, with at most so many named in each group. */
export function describeFields(
  fields: readonly { path: string; reason?: string }[],
  most: number,
): { outcome: string; paths: string }[] {
  const byReason = groupBy(fields, ({ reason }) => reason);
  return [undefined, ...Object.keys(WHY_LEFT)].flatMap((reason) => {
    const paths = byReason.get(reason)?.map(({ path }) => path || '(all)') ?? [];
    const more = paths.length > most ? ` and ${(paths.length - most).toLocaleString('en')} more` : '';
    const outcome = reason ? `Left ${WHY_LEFT[reason]}` : 'Translated';
    return paths.length > 0 ? { outcome, paths: paths.slice(0, most).join(', ') + more } : [];
  });
}
