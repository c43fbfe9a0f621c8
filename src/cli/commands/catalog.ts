import { Command, Option } from 'commander';
import { FILE_FORMATS } from '../../messages/files/locale-file.js';
import { commaList, wholeNumber } from '../arguments.js';
import type { ExportFlags } from '../catalog/file-writer.js';
import type { ImportFlags } from '../catalog/import-catalog.js';
import { showStatus } from '../catalog/show-status.js';
import { urlOption } from '../connect.js';

export function catalogCommand(): Command {
  const command = new Command('catalog').description('move phrase catalogs to and from locale files');
  const subcommand = (name: string, description: string, format: string): Command =>
    command
      .command(name)
      .description(description)
      .argument('<name>', "the catalog's name")
      .addOption(new Option('--format <format>', `i18next and icu are JSON (default: ${format})`).choices(FILE_FORMATS))
      .addOption(timeoutOption())
      .addOption(urlOption());
  const writing = (name: string, description: string): Command =>
    subcommand(name, description, "by the name of --into, or JSON in the catalog's syntax")
      .option('--into <files...>', 'update these files in place, or make them')
      .option('--out <dir>', 'the same for <dir>/<locale>.json, .po and so on')
      .option(
        '--like <file>',
        "the source locale's file, on which new files and entries are modelled (default: found beside them)",
      )
      .option('--locale <locales>', 'only these, such as es or es,pt-BR', commaList)
      .option('--nested', 'JSON: make objects of dotted ids')
      .option('--force', 'also replace the texts that the catalog has never seen')
      .option('--no-wait', 'write what there is now, without waiting for translations');

  subcommand('import', 'take in what has changed in locale files, as one version', 'by name or content')
    .argument('<file...>', 'files such as en.json, es/translation.json, app_de.arb or messages.pot')
    .option('--locale <locale>', "the files' locale (default: from the file or its path)")
    .option('--from <locale>', 'the source locale, to make the catalog if there is none')
    .option('--to <locales>', "target locales to add, beside the files' own", commaList)
    .option('--provider <name>', 'the provider that translates the catalog')
    .option('--glossaries <names>', 'the stored glossaries that it uses, such as shop or shop,general', commaList)
    .option('--prune', 'delete the phrases that the files do not have')
    .option('--strict', 'change nothing if any text is not valid, and list them all')
    .option('--force', "take the files' texts even where the catalog has newer ones")
    .option('--wait', 'then wait for the translations, and exit with 1 if any fail')
    .action(async (name: string, paths: string[], flags: ImportFlags) =>
      (await import('../catalog/import-catalog.js')).importCatalog(name, paths, flags),
    );
  writing('export', 'wait for the translations, and write locale files (default for one --locale: standard output)')
    .option('--fallback', 'fill untranslated phrases from the fallback chain')
    .action(async (name: string, flags: ExportFlags) =>
      (await import('../catalog/export-catalog.js')).exportCatalog(name, flags),
    );
  writing('sync', 'keep locale files current, with fallbacks, until stopped')
    .option('--once', 'wait for the translations, bring the files up to date, and exit')
    .action(async (name: string, flags: ExportFlags) =>
      (await import('../catalog/sync-catalog.js')).syncCatalog(name, flags),
    );
  command
    .command('status')
    .description('show how far each locale is translated; exit with 1 if translations have failed')
    .argument('<name>', "the catalog's name")
    .option('--locale <locales>', 'only these, such as es or es,pt-BR', commaList)
    .option('--wait', 'first try the failed translations again, and wait for all that are on their way')
    .addOption(timeoutOption())
    .option('--json', 'print the status as the API gives it')
    .addOption(urlOption())
    .action(showStatus);
  return command;
}

function timeoutOption(): Option {
  return new Option('--timeout <seconds>', 'wait for translations no longer than this, then exit with 1').argParser(
    wholeNumber(1, 86_400),
  );
}
