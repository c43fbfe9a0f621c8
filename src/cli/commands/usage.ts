import { Command, Option } from 'commander';
import type { UsageQuery } from '../../client/index.js';
import { commaList } from '../arguments.js';
import { urlOption, withGateway, type GatewayFlags } from '../connect.js';
import { print } from '../terminal.js';
import { printReport } from '../usage-report.js';

interface UsageFlags extends GatewayFlags, UsageQuery {
  json?: boolean;
  csv?: boolean;
  eraseLabel?: string;
}

export function usageCommand(): Command {
  return new Command('usage')
    .description('show what was sent, saved and paid, and where the budget stands')
    .option('--since <date>', 'the first day or month, in UTC, as 2027-03-01 or 2027-03 (default: this month)')
    .option('--until <date>', 'the last day or month (default: today)')
    .option(
      '--by <names>',
      'any of day, month, tenant, provider, pair, from, to, key and label, with commas (default: day)',
      commaList,
    )
    .option('--tenant <name>', "with an operator's key, only this tenant")
    .option('--json', 'print the report as JSON')
    .addOption(new Option('--csv', 'print its rows as CSV').conflicts('json'))
    .addOption(
      new Option(
        '--erase-label <label>',
        "instead, erase a label from your tenant's usage; its figures stay",
      ).conflicts(['since', 'until', 'by', 'tenant', 'json', 'csv']),
    )
    .addOption(urlOption())
    .action(showUsage);
}

function showUsage({ url, json, csv, eraseLabel, ...query }: UsageFlags): Promise<void> {
  return withGateway({ url }, async (client, signal) => {
    if (eraseLabel !== undefined) {
      await client.usage.eraseLabel(eraseLabel, { signal });
      return print('The label is erased. Its figures are listed under "(other)".');
    }
    if (csv) {
      const file = await client.usage.csv(query, { signal });
      // A label may hold what a terminal would obey.
      if (process.stdout.isTTY) print((await file.text()).trimEnd());
      else process.stdout.write(new Uint8Array(await file.arrayBuffer()));
      return;
    }
    const report = await client.usage.report(query, { signal });
    if (json) print(JSON.stringify(report, null, 2));
    else printReport(report);
  });
}
