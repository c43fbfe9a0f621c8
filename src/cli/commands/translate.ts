import { basename } from 'node:path';
import { Command, Option } from 'commander';
import { ApiError } from '../../client/index.js';
import { chooseFormat } from '../../formats/identify/choose-format.js';
import { FORMAT_IDS, formatById } from '../../formats/registry.js';
import { commaList, wholeNumber } from '../arguments.js';
import { urlOption, withGateway, type GatewayFlags } from '../connect.js';
import { UsageError } from '../errors.js';
import { counted, tell } from '../terminal.js';
import { AT_ONCE, type Outcome } from '../translate/batch.js';
import { estimate } from '../translate/estimate.js';
import { findDocuments, type Failure, type Order } from '../translate/find-documents.js';
import type { FolderFlags } from '../translate/folder/folder-run.js';
import { keepInStep } from '../translate/folder/keep-in-step.js';
import { nothingFound, tellSkipped } from '../translate/found-report.js';
import { resolveOptions, type OptionFlags, type RunOptions } from '../translate/job-options.js';
import { standardOutput, type Output } from '../translate/output.js';
import { translateDocuments } from '../translate/translate-documents.js';

interface TranslateFlags extends OptionFlags, GatewayFlags, FolderFlags {
  out?: string;
  concurrency?: number;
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
    .option('--fields <paths>', 'JSON, YAML and CSV: translate only these, such as title,items.*.name', commaList)
    .option('--skip-fields <paths>', 'JSON, YAML and CSV: leave these', commaList)
    .option('--glossaries <names>', 'stored glossaries, such as shop or shop,general', commaList)
    .option('--options <file>', 'further job options, in JSON or YAML')
    .option(
      '--out <place>',
      'a folder, or a pattern such as docs/{lang}/{path} (default for one file: standard output)',
    )
    .addOption(
      new Option('--check', 'fail if an output is missing, stale or orphaned, and change nothing').conflicts([
        'force',
        'keepEdits',
      ]),
    )
    .option('--prune', 'remove unedited outputs whose source is gone')
    .option('--copy', 'copy the files that are not translated, such as images')
    .option('--force', 'overwrite files that a person edited or wrote')
    .addOption(
      new Option('--keep-edits', 'take the files that a person edited or wrote as up to date').conflicts('force'),
    )
    .addOption(
      new Option('--remake', 'also make up-to-date outputs again, to bring in new corrections').conflicts('check'),
    )
    .addOption(new Option('--refresh', 'translate again, and replace what the memory holds').conflicts('check'))
    .option('--dry-run', 'show what would be sent and its price, and send nothing')
    .option(
      '--concurrency <files>',
      `files in progress at once (default: ${AT_ONCE.files}, of which ${AT_ONCE.largeFiles} large)`,
      wholeNumber(1, 256),
    )
    .addOption(urlOption())
    .action(translate);
}

async function translate(inputs: string[], flags: TranslateFlags): Promise<void> {
  const { out, dryRun, concurrency } = flags;
  const options = await resolveOptions(flags);
  const send = (orders: Order[], output: Output): Promise<Outcome> =>
    withGateway(
      flags,
      async (client, signal) => {
        const batch = { client, orders, options, output, concurrency, signal };
        const outcome = await (dryRun ? estimate(batch) : translateDocuments(batch, out));
        // Thrown here, a refused key is put in the command's words.
        if (outcome.stoppedBy instanceof ApiError && outcome.stoppedBy.code === 'unauthorized') throw outcome.stoppedBy;
        return outcome;
      },
      dryRun
        ? undefined
        : { from: options.from ?? undefined, to: orders[0]!.to[0]!, provider: options.provider ?? undefined },
    );
  const { failures, stoppedBy, isOutOfDate } = await (out === undefined
    ? withoutFolder(inputs, options, flags, send)
    : keepInStep(inputs, options, { ...flags, out }, send));
  fail(failures);
  if (isOutOfDate) process.exitCode = 1;
  if (stoppedBy) throw stoppedBy;
}

async function withoutFolder(
  inputs: string[],
  { format, to }: RunOptions,
  { check, prune, copy, force, keepEdits, dryRun }: FolderFlags,
  send: (orders: Order[], output: Output) => Promise<Outcome>,
): Promise<Outcome> {
  if (check || prune || copy || force || keepEdits) {
    throw new UsageError('--check, --prune, --copy, --force and --keep-edits need --out.');
  }
  const found = await findDocuments(inputs, { format });
  tellSkipped(found);
  if (found.documents.length === 0) return nothingFound(found);
  if (!dryRun && !(found.isSingle && to.length === 1)) {
    throw new UsageError('Several files or languages need --out DIR. Each goes to DIR/<language>/<relative path>.');
  }
  const { path } = found.documents[0]!;
  if (!dryRun && process.stdout.isTTY && (format ? formatById(format) : chooseFormat(basename(path)))?.binary) {
    throw new UsageError('The translation is a binary file, which a terminal cannot show. Add --out DIR, or > FILE.');
  }
  const outcome = await send(
    found.documents.map((document) => ({ document, to })),
    standardOutput,
  );
  return { ...outcome, failures: [...found.failures, ...outcome.failures] };
}

function fail(failures: Failure[]): void {
  if (failures.length === 0) return;
  process.exitCode = 1;
  if (failures.length > 1) tell(`${counted(failures.length, 'file')} failed:`);
  for (const { path, reason } of failures) tell(`${path}: failed: ${reason}`);
}
