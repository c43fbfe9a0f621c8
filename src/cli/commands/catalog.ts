import { Command, Option } from 'commander';
import { FILE_FORMATS } from '../../messages/files/locale-file.js';
import { wholeNumber } from '../arguments.js';
import { exportCatalog } from '../catalog/export-catalog.js';
import { importCatalog } from '../catalog/import-catalog.js';
import { showStatus } from '../catalog/show-status.js';
import { syncCatalog } from '../catalog/sync-catalog.js';
import { urlOption } from '../connect.js';

export function catalogCommand(): Command {
  const command = new Command('catalog').description('move phrase catalogs to and from locale files');
  const subcommand = (name: string, description: string, format: string): Command =>
    command
      .command(name)
      .description(description)
      .argument('<name>', "the catalog's name")
      .addOption(
        new Option('--format <format>', `i18next JSON, ICU JSON or gettext PO (default: ${format})`).choices(
          FILE_FORMATS,
        ),
      )
      .addOption(urlOption());
  const writing = (name: string, description: string): Command =>
    subcommand(name, description, "JSON in the catalog's syntax")
      .option('--locale <locales>', 'only these, such as es or es,pt-BR', list)
      .option('--nested', 'JSON: make objects of dotted ids');

  subcommand('import', 'import locale files as one version, or not at all', 'by content')
    .argument('<file...>', 'files such as en.json, es/translation.json or messages.pot')
    .option('--locale <locale>', "the files' locale (default: from a PO header or the path)")
    .option('--from <locale>', 'the source locale, to make the catalog if there is none')
    .option('--to <locales>', "target locales to add, beside the files' own", list)
    .option('--provider <name>', 'the provider that translates the catalog')
    .option('--prune', 'delete the phrases that the files do not have')
    .action(importCatalog);
  writing('export', 'write locale files')
    .option('--out <dir>', 'write <dir>/<locale>.json or .po (default for one locale: standard output)')
    .option('--fallback', 'fill untranslated phrases from the fallback chain')
    .action(exportCatalog);
  writing('sync', 'keep locale files current until stopped')
    .requiredOption('--out <dir>', 'write <dir>/<locale>.json or .po')
    .option('--once', 'bring the files up to date, and exit')
    .action(syncCatalog);
  command
    .command('status')
    .description('show how far each locale is translated; exit with 1 if translations have failed')
    .argument('<name>', "the catalog's name")
    .option('--locale <locales>', 'only these, such as es or es,pt-BR', list)
    .option('--wait', 'first try the failed translations again, and wait for all that are on their way')
    .addOption(
      new Option('--timeout <seconds>', 'wait no longer than this, then exit with 1').argParser(wholeNumber(1, 86_400)),
    )
    .option('--json', 'print the status as the API gives it')
    .addOption(urlOption())
    .action(showStatus);
  return command;
}

function list(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((entry) => entry.trim())];
}
