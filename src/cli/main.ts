#!/usr/bin/env node
import { createRequire } from 'node:module';
import { inspect } from 'node:util';
import { Command } from 'commander';
import { messageOf } from '../core/errors.js';
import { backupCommand, restoreCommand } from './commands/backup.js';
import { catalogCommand } from './commands/catalog.js';
import { datasetCommand } from './commands/dataset.js';
import { glossaryCommand } from './commands/glossary.js';
import { providersCommand } from './commands/providers.js';
import { serveCommand } from './commands/serve.js';
import { translateCommand } from './commands/translate.js';
import { isExpected, reasonOf } from './errors.js';
import { Interrupted } from './signals.js';
import { tell } from './terminal.js';

const { version, description } = createRequire(import.meta.url)('transplice/package.json') as Record<string, string>;

const program = new Command('transplice')
  .description(description!)
  .version(version!)
  // After a command's name, --version is that command's own.
  .enablePositionalOptions()
  .addCommand(serveCommand())
  .addCommand(translateCommand())
  .addCommand(catalogCommand())
  .addCommand(datasetCommand())
  .addCommand(glossaryCommand())
  .addCommand(providersCommand())
  .addCommand(backupCommand())
  .addCommand(restoreCommand());

// A reader that has seen enough, such as `head`, closes its pipe. That is no failure, but a full disk is.
process.stdout.once('error', (error: NodeJS.ErrnoException) => {
  if (error.code === 'EPIPE') return;
  tell(`Standard output cannot be written: ${reasonOf(error)}.`);
  process.exitCode = 1;
});
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  tell(error instanceof Interrupted || isExpected(error) ? messageOf(error) : inspect(error));
  process.exitCode = error instanceof Interrupted ? error.exitCode : 1;
}

// The command is done, whatever a library or a user's provider module has left open.
await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
process.exit();
