import { Command, Option } from 'commander';
import { FORMAT_IDS } from '../../formats/registry.js';
import { wholeNumber } from '../arguments.js';
import { urlOption, withGateway, type GatewayFlags } from '../connect.js';
import { UsageError } from '../errors.js';
import { counted, tell } from '../terminal.js';
import { estimate } from '../translate/estimate.js';
import { findDocuments, type Failure, type Found } from '../translate/find-documents.js';
import { resolveOptions, type OptionFlags } from '../translate/job-options.js';
import { prepareOutput } from '../translate/output.js';
import { translateDocuments } from '../translate/translate-documents.js';

const MAX_LISTED_PATHS = 10;

interface TranslateFlags extends OptionFlags, GatewayFlags {
  out?: string;
  dryRun?: boolean;
  concurrency: number;
}

export function translateCommand(): Command {
  return new Command('translate')
    .description('translate files and folders')
    .argument('<file...>', 'files and folders, or - for standard input')
    .option('--to <languages>', 'target languages, such as es or es,pt-BR', (tags, all: string[] = []) => [
      ...all,
      tags,
    ])
    .option('--from <language>', 'the source language (default: detected, if the provider can)')
    .option('--provider <name>', "a configured provider (default: the gateway's choice for each language)")
    .addOption(new Option('--format <format>', 'how to read the files (default: by extension)').choices(FORMAT_IDS))
    .option('--charset <name>', 'the encoding of files that are not UTF-8 and do not declare theirs')
    .option('--fields <paths>', 'JSON, YAML and CSV: translate only these, such as title,items.*.name', addPaths)
    .option('--skip-fields <paths>', 'JSON, YAML and CSV: leave these', addPaths)
    .option('--options <file>', 'further job options, in JSON or YAML')
    .option('--out <dir>', 'write to <dir>/<language>/<relative path> (default for one file: standard output)')
    .option('--dry-run', 'show what would be sent and its price, and send nothing')
    .option('--concurrency <files>', 'files in progress at once', wholeNumber(1, 256), 16)
    .addOption(urlOption())
    .action(translate);
}

function addPaths(list: string, earlier: string[] = []): string[] {
  return [...earlier, ...list.split(',').map((path) => path.trim())];
}

async function translate(inputs: string[], flags: TranslateFlags): Promise<void> {
  const { out, dryRun, concurrency } = flags;
  if (out === '') throw new UsageError('--out is empty. Name a folder.');
  const options = await resolveOptions(flags);
  const found = await findDocuments(inputs, { format: options.format, out });
  const { documents } = found;
  tellSkipped(found);
  if (documents.length === 0) {
    if (found.failures.length > 0) return fail(found.failures);
    throw new UsageError(
      `No documents were found in a format that can be read (${FORMAT_IDS.join(', ')}). For other extensions, name the files and give --format.`,
    );
  }

  const output = dryRun ? undefined : await prepareOutput(found, options.to, out);
  await withGateway(flags, async (client, signal) => {
    const batch = { client, documents, options, concurrency, signal };
    const { failures, stoppedBy } = await (output ? translateDocuments(batch, output, out) : estimate(batch));
    fail([...found.failures, ...failures]);
    if (stoppedBy) throw stoppedBy;
  });
}

function tellSkipped({ notDocuments, forMachines, hidden, outsideLinks }: Found): void {
  if (notDocuments.length > 0) {
    const why = notDocuments.length === 1 ? 'is not a document' : 'are not documents';
    tell(`Skipped ${counted(notDocuments.length, 'file')} that ${why} in a known format: ${listed(notDocuments)}.`);
  }
  if (forMachines.length > 0) {
    tell(`Skipped ${counted(forMachines.length, 'file')} that programs read: ${listed(forMachines)}.`);
  }
  if (hidden > 0) tell(`Skipped ${counted(hidden, 'hidden or node_modules path')}.`);
  for (const path of outsideLinks) tell(`${path}: skipped, as it links to outside the input. Name it to translate it.`);
}

function listed(paths: string[]): string {
  const more = paths.length - MAX_LISTED_PATHS;
  return paths.slice(0, MAX_LISTED_PATHS).join(', ') + (more > 0 ? ` and ${more.toLocaleString('en')} more` : '');
}

function fail(failures: Failure[]): void {
  if (failures.length === 0) return;
  process.exitCode = 1;
  if (failures.length > 1) tell(`${counted(failures.length, 'file')} failed:`);
  for (const { path, reason } of failures) tell(`${path}: failed: ${reason}`);
}
