import type { CatalogStatus } from '../../client/index.js';
import { withGateway, type GatewayFlags } from '../connect.js';
import { counted, print, printColumns, tell } from '../terminal.js';
import { checkLocales } from './own-locales.js';
import { coverageOf, reportFailures, waitForTranslations, type WaitFlags } from './wait-for-translations.js';

const COLUMNS = ['person', 'machine', 'stale', 'missing', 'pending', 'failed'] as const;

interface StatusFlags extends GatewayFlags, WaitFlags {
  wait?: boolean;
  json?: boolean;
}

export function showStatus(name: string, flags: StatusFlags): Promise<void> {
  return withGateway(flags, async (client, signal) => {
    const catalog = client.catalog(name);
    let status = await catalog.status({ signal });
    // A mistyped locale is refused, or else there would be nothing to wait for, and all would seem well.
    checkLocales(status, flags.locale ?? []);
    if (flags.wait || flags.timeout) status = (await waitForTranslations(catalog, flags, signal)) ?? status;
    if (flags.json) print(JSON.stringify(status, null, 2));
    else printCoverage(status, flags.locale);
    reportFailures(status, flags.locale);
    if (status.translating && !flags.wait) tell('Translations are on their way. Add --wait to wait for them.');
  });
}

function printCoverage(status: CatalogStatus, locales: string[] | undefined): void {
  const { name, version, phrases, sourceLocale } = status;
  print(`${name} is at version ${version}, with ${counted(phrases, 'phrase')} in ${sourceLocale}.`);
  const rows = coverageOf(status, locales).map(([locale, counts]) => [
    locale,
    // Rounded down, so that 100% means all.
    `${phrases === 0 ? 100 : Math.floor((100 * counts.current) / phrases)}%`,
    ...COLUMNS.map((column) => counts[column]),
  ]);
  printColumns(['locale', 'current', ...COLUMNS], rows);
}
