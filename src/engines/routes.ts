import * as z from 'zod';
import { StartupError } from '../core/errors.js';
import { canonicalLanguage, isWithinLanguage } from '../core/languages.js';
import { textSetting } from '../core/settings.js';

const TAG = 'must be a BCP 47 language tag, such as "es" or "pt-BR"';
const tag = z
  .string({ error: TAG })
  .transform(canonicalLanguage)
  .pipe(z.string({ error: TAG }));
const tags = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(tag).min(1));

export const routesSchema = z.array(
  z.strictObject({ from: tags.optional(), to: tags.optional(), provider: textSetting('the name of a provider') }),
);

/** Names the provider for some language pairs, in jobs that name none. */
export type Route = z.output<typeof routesSchema>[number];

/** Which provider a job gets if it names none. */
export interface Routing {
  routes: readonly Route[];
  defaultProvider?: string;
}

type Named = readonly { name: string }[];

/** The first setting that names none of `providers`. */
export function unknownProviderIn(
  { routes, defaultProvider }: Routing,
  providers: Named,
): [setting: string, name: string] | undefined {
  const named = routes.map(({ provider }, index): [string, string] => [`routes[${index}].provider`, provider]);
  if (defaultProvider !== undefined) named.unshift(['defaultProvider', defaultProvider]);
  return named.find(([, name]) => !providers.some((provider) => provider.name === name));
}

export function checkRouting(routing: Routing, providers: Named): void {
  const unknown = unknownProviderIn(routing, providers);
  if (!unknown) return;
  const names = providers.map(({ name }) => name).join(', ');
  throw new StartupError(`${unknown[0]} is "${unknown[1]}", but must be one of: ${names}.`);
}

/** The first that matches. One with `from` never matches a job whose source language is yet to be detected. */
export function findRoute(routes: readonly Route[], from: string | undefined, to: string): Route | undefined {
  return routes.find((route) => matches(from, route.from) && matches(to, route.to));
}

/** The providers that a job into `to` may get, whatever its source language. */
export function providersInto(routes: readonly Route[], to: string, otherwise: string | undefined): string[] {
  const names: string[] = [];
  for (const route of routes.filter((each) => matches(to, each.to))) {
    names.push(route.provider);
    if (!route.from) return names;
  }
  return otherwise === undefined ? names : [...names, otherwise];
}

function matches(language: string | undefined, listed: string[] | undefined): boolean {
  return !listed || (language !== undefined && listed.some((range) => isWithinLanguage(language, range)));
}
