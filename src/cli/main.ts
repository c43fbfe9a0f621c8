#!/usr/bin/env node
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { Command } from 'commander';
import { messageOf } from '../core/errors.js';
import { isExpected, reasonOf } from './errors.js';
import { Interrupted } from './signals.js';
import { tell } from './terminal.js';

const COMMANDS = new Map<string, () => Promise<Command>>([
  ['serve', async () => (await import('./commands/serve.js')).serveCommand()],
  ['translate', async () => (await import('./commands/translate.js')).translateCommand()],
  ['catalog', async () => (await import('./commands/catalog.js')).catalogCommand()],
  ['dataset', async () => (await import('./commands/dataset.js')).datasetCommand()],
  ['corrections', async () => (await import('./commands/corrections.js')).correctionsCommand()],
  ['glossary', async () => (await import('./commands/glossary.js')).glossaryCommand()],
  ['usage', async () => (await import('./commands/usage.js')).usageCommand()],
  ['keys', async () => (await import('./commands/keys.js')).keysCommand()],
  ['providers', async () => (await import('./commands/providers.js')).providersCommand()],
  ['backup', async () => (await import('./commands/backup.js')).backupCommand()],
  ['restore', async () => (await import('./commands/backup.js')).restoreCommand()],
]);

const { version, description } = createRequire(import.meta.url)('transplice/package.json') as Record<string, string>;

async function runCommand(): Promise<void> {
  const program = new Command('transplice')
    .description(description!)
    .version(version!)
    // After a command's name, --version is that command's own.
    .enablePositionalOptions();
  // Only the command that is named is loaded. Help and a misspelt name need them all.
  const named = COMMANDS.get(process.argv[2] ?? '');
  for (const load of named ? [named] : COMMANDS.values()) program.addCommand(await load());
  await program.parseAsync();
}

function reportFailure(error: unknown): void {
  tell(error instanceof Interrupted || isExpected(error) ? messageOf(error) : inspect(error));
  process.exitCode = error instanceof Interrupted ? error.exitCode : 1;
}

/** The command is done, whatever a library or a user's provider module has left open. */
async function exit(): Promise<void> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit();
}

// A reader that has seen enough, such as `head`, closes its pipe. That is no failure, but a full disk is.
process.stdout.once('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  tell(`Standard output cannot be written: ${reasonOf(error)}.`);
  process.exitCode = 1;
});
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

void runCommand().catch(reportFailure).then(exit);
