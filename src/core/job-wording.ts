// How the console and the command speak of a job.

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
