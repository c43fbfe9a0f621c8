import { Command, Option } from 'commander';
import { commaList, wholeNumber } from '../arguments.js';
import { urlOption, withGateway, type GatewayFlags } from '../connect.js';
import { importDataset } from '../dataset/import-dataset.js';
import { PACKAGE_FILE, PackageFolder } from '../dataset/package-folder.js';
import { tellWarnings } from '../dataset/report.js';
import {
  listDatasets,
  showRows,
  showStale,
  showStatus,
  showVersions,
  type VersionFlags,
} from '../dataset/show-dataset.js';
import { translateDataset } from '../dataset/translate-dataset.js';
import { counted, print } from '../terminal.js';

export function datasetCommand(): Command {
  const dataset = new Command('dataset').description('import, translate and export DDF data packages');
  const add = (usage: string, description: string): Command =>
    dataset.command(usage).description(description).addOption(urlOption());
  const version = (): Option =>
    new Option('--version <number>', 'default: the newest').argParser(wholeNumber(1, Number.MAX_SAFE_INTEGER));

  add('import <name> <dir>', 'import a folder as one new version')
    .option('--actions <file>', 'take the translation changes from an actions file instead of lang/')
    .option('--orphans', 'list every translation row that has no target')
    .action(importDataset);
  add('translate <name>', 'machine-translate the missing and stale cells')
    .requiredOption('--to <languages>', 'target languages, such as es or es,pt-BR', commaList)
    .option('--provider <name>', "a configured provider (default: the gateway's choice for each language)")
    .option('--glossaries <names>', 'stored glossaries, such as shop or shop,general', commaList)
    .option('--columns <names>', 'the columns to translate (default: names and descriptions)', commaList)
    .option('--dry-run', 'show what would be sent and its price, and send nothing')
    .action(translateDataset);
  add('export <name> <dir>', "write the translations into a folder's lang/").addOption(version()).action(exportDataset);
  add('status <name>', 'show the coverage of each language').addOption(version()).action(showStatus);
  add('stale <name>', 'list the translations whose base text has changed')
    .requiredOption('--language <id>', 'as spelt in the package')
    .addOption(version())
    .action(showStale);
  add('rows <name> <resource>', "print a resource's rows, one JSON object a line")
    .option('--language <id>', 'as spelt in the package (default: the base text)')
    .addOption(version())
    .action(showRows);
  add('versions <name>', 'list the versions, newest first').action(showVersions);
  add('list', 'list the datasets').action(listDatasets);
  add('delete <name>', 'erase a dataset with all its versions').action((name: string, flags: GatewayFlags) =>
    withGateway(flags, ({ datasets }, signal) => datasets.delete(name, { signal })),
  );
  return dataset;
}

async function exportDataset(name: string, dir: string, flags: VersionFlags): Promise<void> {
  const folder = await PackageFolder.at(dir);
  await withGateway(flags, async ({ datasets }, signal) => {
    const present = await folder.read([PACKAGE_FILE, ...(await folder.translationPaths())]);
    const { version, files, warnings } = await datasets.export(name, present, { version: flags.version, signal });
    await folder.write(files);
    print(`Exported version ${version} of ${name}: wrote ${counted(files.length, 'file')} in ${dir}.`);
    tellWarnings(warnings);
  });
}
