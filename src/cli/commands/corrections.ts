import { Command } from 'commander';
import { ApiError, type CorrectionImport } from '../../client/index.js';
import { writeAtomically } from '../../client/write-atomically.js';
import { urlOption, withGateway, type GatewayFlags } from '../connect.js';
import { isExpected, reasonOf } from '../errors.js';
import { openFile } from '../files.js';
import { counted, print, tell } from '../terminal.js';

interface LanguageFlags extends GatewayFlags {
  from?: string;
  to?: string;
}

interface ImportFlags extends LanguageFlags {
  author?: string;
  overwrite?: boolean;
}

interface ExportFlags extends LanguageFlags {
  job?: string;
  out?: string;
}

export function correctionsCommand(): Command {
  const corrections = new Command('corrections').description("keep people's translations, which outrank any machine's");
  const add = (usage: string, description: string): Command =>
    corrections.command(usage).description(description).addOption(urlOption());

  add('import <files...>', 'store the units of TMX files, and the reviewed units of XLIFF files')
    .option('--from <language>', "the source language (default: the file's)")
    .option('--to <language>', 'take only this language, and store any variant of it under this tag')
    .option('--author <name>', 'for the units that name none')
    .option('--overwrite', "also replace corrections that are newer than the file's")
    .action(importFiles);
  add('export', "write the corrections as TMX, or a job's segments as XLIFF")
    .option('--from <language>', 'only those from this language')
    .option('--to <language>', 'only those into this language')
    .option('--job <id>', 'write this job as XLIFF, for a translator')
    .option('-o, --out <file>', 'default: standard output')
    .action(exportFile);
  add('list', 'print the corrections, one JSON object a line, the last changed first')
    .option('--from <language>', 'only those from this language')
    .option('--to <language>', 'only those into this language')
    .option('--search <text>', 'only those with this in their source or target')
    .action(list);
  add('delete <id>', 'remove a correction')
    .option('--erase', 'erase its history too')
    .action((id: string, flags: GatewayFlags & { erase?: boolean }) =>
      withGateway(flags, (client, signal) => client.corrections.delete(id, { erase: flags.erase, signal })),
    );
  return corrections;
}

function importFiles(paths: string[], flags: ImportFlags): Promise<void> {
  const { from, to, author, overwrite } = flags;
  return withGateway(flags, async ({ corrections }, signal) => {
    for (const path of paths) {
      try {
        const file = await openFile(path);
        const blob = file instanceof Blob ? file : new Blob([file]);
        report(path, await corrections.import(blob, { from, to, author, overwrite, signal }));
      } catch (error) {
        // A fault of one file does not keep the others out.
        if (!isExpected(error) || (error instanceof ApiError && error.code === 'unauthorized')) throw error;
        tell(`${path}: ${reasonOf(error)}`);
        process.exitCode = 1;
      }
    }
  });
}

function report(path: string, { units, problems, ...counts }: CorrectionImport): void {
  for (const { line, message } of problems) tell(`${path}:${line}: ${message}`);
  if (counts.refused > problems.length) tell(`${path}: ${counted(counts.refused - problems.length, 'more problem')}.`);
  const outcomes = (['added', 'changed', 'unchanged', 'unreviewed', 'refused'] as const)
    .filter((outcome) => counts[outcome] > 0 || outcome === 'added')
    .map((outcome) => `${counts[outcome].toLocaleString('en')} ${outcome}`);
  print(`${path}: ${counted(units, 'unit')}; ${outcomes.join(', ')}.`);
  if (counts.refused > 0) process.exitCode = 1;
}

function exportFile(flags: ExportFlags): Promise<void> {
  const { from, to, job, out } = flags;
  return withGateway(flags, async ({ corrections, jobs }, signal) => {
    const chunks: AsyncIterable<Uint8Array> =
      job === undefined
        ? corrections.streamExport({ from, to, signal })
        : (await jobs.xliff(job, { to, signal })).stream();
    if (out !== undefined) return writeAtomically(out, chunks);
    for await (const chunk of chunks) await new Promise((written) => process.stdout.write(chunk, written));
  });
}

function list(flags: LanguageFlags & { search?: string }): Promise<void> {
  const { from, to, search: q } = flags;
  return withGateway(flags, async ({ corrections }, signal) => {
    let cursor: string | undefined;
    do {
      const page = await corrections.list({ from, to, q, cursor, limit: 1000 }, { signal });
      for (const correction of page.corrections) print(JSON.stringify(correction));
      cursor = page.cursor ?? undefined;
    } while (cursor !== undefined);
  });
}
