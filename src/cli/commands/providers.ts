import { Command } from 'commander';
import { print } from '../terminal.js';

export function providersCommand(): Command {
  const command = new Command('providers').description('work with the configured providers');
  command
    .command('check')
    .description('translate one sentence with each provider configured here, and print what works')
    .argument('[name...]', 'only these providers')
    .option('--config <file>', 'a YAML configuration file (default: TRANSPLICE_CONFIG)')
    .action(check);
  return command;
}

async function check(names: string[], flags: { config?: string }): Promise<void> {
  const { loadConfig } = await import('../../config/load-config.js');
  const config = loadConfig({ ...flags, host: '127.0.0.1' }, process.env);
  const { checkProviders } = await import('../../app/check-providers.js');
  const checks = await checkProviders(config, names);
  for (const { name, type, ok, from, to, translation, error } of checks) {
    const provider = name === type ? name : `${name} (${type})`;
    const result = ok ? `ok      ${provider}, ${from} to ${to}: ${translation}` : `FAILED  ${provider}: ${error}`;
    print(result.replace(/\s*\n\s*/g, ' '));
  }
  if (checks.some(({ ok }) => !ok)) process.exitCode = 1;
}
