import { Command, Option } from 'commander';
import type { GlossarySummary } from '../../client/index.js';
import { urlOption, withGateway, type GatewayFlags } from '../connect.js';
import { readNamedFile } from '../files.js';
import { counted, print } from '../terminal.js';

interface ImportFlags extends GatewayFlags {
  from?: string;
  to?: string;
  charset?: string;
}

interface ExportFlags extends GatewayFlags {
  format: 'csv' | 'json';
  from?: string;
}

export function glossaryCommand(): Command {
  const glossary = new Command('glossary').description('store terms that translations must use');
  const add = (usage: string, description: string): Command =>
    glossary.command(usage).description(description).addOption(urlOption());

  add('import <name> <file>', 'store a CSV or JSON file, in place of any glossary with this name')
    .option('--from <language>', 'CSV: the source language (default: that of the first column)')
    .option('--to <language>', 'CSV: the target language, for two columns that do not name theirs')
    .option('--charset <name>', 'the encoding of a file that is not UTF-8, such as windows-1252')
    .action(importGlossary);
  add('export <name>', 'print a glossary as a file')
    .addOption(new Option('--format <format>', 'what to print').choices(['csv', 'json']).default('csv'))
    .option('--from <language>', 'CSV: the source language, if the glossary has several')
    .action(exportGlossary);
  add('attach <name> <catalog>', 'have a catalog use a glossary, after those that it has').action(
    (name: string, catalog: string, flags: GatewayFlags) =>
      changeCatalog(catalog, flags, (names) => [...new Set([...names, name])]),
  );
  add('detach <name> <catalog>', 'have a catalog stop using a glossary').action(
    (name: string, catalog: string, flags: GatewayFlags) =>
      changeCatalog(catalog, flags, (names) => names.filter((each) => each !== name)),
  );
  add('list', 'list the glossaries').action((flags: GatewayFlags) =>
    withGateway(flags, async ({ glossaries }, signal) => {
      for (const summary of await glossaries.list({ signal })) print(describe(summary));
    }),
  );
  add('delete <name>', 'delete a glossary that no catalog uses').action((name: string, flags: GatewayFlags) =>
    withGateway(flags, ({ glossaries }, signal) => glossaries.delete(name, { signal })),
  );
  return glossary;
}

async function importGlossary(name: string, path: string, flags: ImportFlags): Promise<void> {
  const { from, to, charset } = flags;
  const file = await readNamedFile(path);
  await withGateway(flags, async ({ glossaries }, signal) => {
    print(`Stored ${describe(await glossaries.import(name, file, { from, to, charset, signal }))}.`);
  });
}

function exportGlossary(name: string, flags: ExportFlags): Promise<void> {
  return withGateway(flags, async ({ glossaries }, signal) => {
    if (flags.format === 'json') return print(JSON.stringify(await glossaries.get(name, { signal }), null, 2));
    // As bytes, which keeps the byte order mark. No term holds a control character.
    const file = await glossaries.export(name, { from: flags.from, signal });
    process.stdout.write(new Uint8Array(await file.arrayBuffer()));
  });
}

function changeCatalog(name: string, flags: GatewayFlags, change: (names: string[]) => string[]): Promise<void> {
  return withGateway(flags, async (client, signal) => {
    const catalog = client.catalog(name);
    const { sourceLocale, targetLocales, provider, glossaries: before = [] } = await catalog.status({ signal });
    const glossaries = change(before);
    await catalog.configure({ sourceLocale, targetLocales, provider, glossaries }, { signal });
    print(`${name} uses ${glossaries.join(', ') || 'no glossary'}.`);
  });
}

function describe({ name, title, pairs, kept }: GlossarySummary): string {
  const counts = pairs.map(({ from, to, count }) => `${counted(count, 'term')} from ${from} to ${to}`);
  if (kept.count > 0) counts.push(`${counted(kept.count, 'term')} to keep`);
  return `${name}${title === undefined ? '' : ` (${title})`}: ${counts.join(', ') || 'no terms'}`;
}
