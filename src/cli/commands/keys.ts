import { Command } from 'commander';
import type { KeySummary } from '../../client/index.js';
import { urlOption, withGateway, type GatewayFlags } from '../connect.js';
import { print, printColumns } from '../terminal.js';

const COLUMNS: Record<string, (key: KeySummary) => string> = {
  name: ({ name, current }) => (current ? `${name} (this key)` : name),
  id: ({ id }) => id,
  tenant: ({ tenant }) => tenant,
  scope: ({ scope, operator }) => (operator ? `${scope}, operator` : scope),
  'expires (UTC)': ({ expiresAt, expired }) => `${minuteOf(expiresAt)}${expired ? ' (expired)' : ''}`,
  'last used (UTC)': ({ lastUsedAt }) => minuteOf(lastUsedAt),
};

export function keysCommand(): Command {
  return new Command('keys')
    .description('list the API keys by name, with their expiry and last use')
    .option('--json', 'print them as JSON')
    .addOption(urlOption())
    .action(listKeys);
}

function listKeys(flags: GatewayFlags & { json?: boolean }): Promise<void> {
  return withGateway(flags, async (client, signal) => {
    const keys = await client.keys({ signal });
    if (flags.json) return print(JSON.stringify({ keys }, null, 2));
    if (keys.length === 0) return print('The gateway has no API keys, and answers only its own machine.');
    const heads = Object.keys(COLUMNS);
    printColumns(
      heads,
      keys.map((key) => Object.values(COLUMNS).map((of) => of(key))),
      heads.length,
    );
  });
}

function minuteOf(time: string | null): string {
  return time?.slice(0, 'YYYY-MM-DDThh:mm'.length).replace('T', ' ') ?? 'never';
}
