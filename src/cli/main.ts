#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { StartupError } from '../core/errors.js';
import { serveCommand } from './commands/serve.js';
import { tell } from './terminal.js';

const { version, description } = createRequire(import.meta.url)('transplice/package.json') as Record<string, string>;

const program = new Command('transplice').description(description!).version(version!).addCommand(serveCommand());

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof StartupError)) throw error;
  tell(error.message);
  process.exit(1);
}
