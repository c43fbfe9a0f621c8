import { HeldPhrases } from '../../client/catalogs/held-phrases.js';
import type { Catalog, CatalogStatus } from '../../client/index.js';
import { pause } from '../../client/waiting.js';
import { isSameLanguage } from '../../locale-files/compare.js';
import { describeProblem, type FileProblem } from '../../locale-files/problems.js';
import { isAwaited } from '../../locale-files/wanted.js';
import { fallbackChain } from '../../messages/fallback.js';
import { withGateway } from '../connect.js';
import { counted, print, printable, tell } from '../terminal.js';
import { checkDestination, type Content, type ExportFlags, FileWriter, type Target } from './file-writer.js';
import { checkLocales } from './own-locales.js';
import { hasFailures, reportFailures, waitForTranslations } from './wait-for-translations.js';

const POLL_MS = 500;
/** A read-only key cannot see that a translation has failed, only that none has come for this long. */
const STALL_SECONDS = 60;

export async function exportCatalog(name: string, flags: ExportFlags): Promise<void> {
  checkDestination(flags, true);
  await withGateway(flags, (client, signal) => exportOnce(client.catalog(name), flags, signal));
}

/** Waits for the translations, writes the files, and names whatever they lack. */
export async function exportOnce(catalog: Catalog, flags: ExportFlags, signal: AbortSignal): Promise<void> {
  const writer = new FileWriter(catalog, flags, signal);
  let held = HeldPhrases.of(await catalog.changes({ locales: flags.locale, signal }));
  const targets = await writer.targets(held.catalog);
  const servedBy = (locale: string): string => fallbackChain(locale, held.catalog)[0]!;
  // Such a file would be all fallbacks, and nothing would be on its way.
  const unserved = targets.map(({ locale }) => locale).filter((locale) => !isSameLanguage(locale, servedBy(locale)));
  if (flags.wait) checkLocales(held.catalog, unserved);
  const served = new Set(targets.map(({ locale }) => servedBy(locale)));
  const awaited = [...served].filter((locale) => locale !== held.catalog.sourceLocale);

  async function countLacking(): Promise<number> {
    const changes = await catalog.changes({ since: held.cursor, locales: flags.locale, signal });
    held = changes.full ? HeldPhrases.of(changes) : held.apply(changes);
    const phrases = [...held.phrases.values()];
    return awaited.reduce((sum, locale) => sum + phrases.filter((phrase) => isAwaited(phrase, locale)).length, 0);
  }

  let lacking = 0;
  let status: CatalogStatus | undefined;
  // Even if none is lacking: after a change of glossary or correction, a text looks current until it is replaced.
  if (flags.wait && awaited.length > 0) {
    status = await waitForTranslations(catalog, { locale: awaited, timeout: flags.timeout }, signal);
    lacking = await (status ? countLacking() : waitWithoutStatus(countLacking, flags.timeout, signal));
  }

  // A text whose replacement failed is not lacking, since the old one is still there.
  const hasFailed = status !== undefined && hasFailures(status, awaited);
  const codes = new Set<FileProblem['code']>();
  let faulty = 0;
  for (const target of targets) {
    const problems = await writeOne(writer, target, held, lacking === 0 && !hasFailed);
    for (const { code } of problems) codes.add(code);
    faulty += problems.filter((problem) => leavesFileFaulty(problem, target)).length;
  }
  if (targets[0]?.path !== undefined)
    print(`${counted(targets.length, 'file')}, from version ${held.version} of ${catalog.name}.`);
  if (codes.has('edited'))
    tell('Import a file to give its texts to the catalog, or export with --force to replace them.');
  if (faulty > 0) tell(`${counted(faulty, 'text')} must be put right by hand.`);
  if (hasFailed) reportFailures(status!, awaited);
  else if (lacking > 0)
    tell(`${counted(lacking, 'translation')} did not come. With a full key, "transplice catalog status" says why.`);
  if (faulty > 0 || lacking > 0) process.exitCode = 1;
}

/** In a PO file, a text that gettext would refuse is marked fuzzy, which keeps it from the program. */
function leavesFileFaulty({ code }: FileProblem, { kind }: Target): boolean {
  return code === 'no_place' || (code === 'invalid_message' && kind !== 'po');
}

async function writeOne(
  writer: FileWriter,
  target: Target,
  content: Content,
  isComplete: boolean,
): Promise<FileProblem[]> {
  const { bytes, changed, problems, isWritten } = await writer.write(target, content);
  for (const problem of problems) tell(describeProblem({ ...problem, file: target.path }));
  // A pipe's reader may never see the exit code.
  if (target.path === undefined && !isComplete) return problems;
  if (target.path === undefined)
    process.stdout.write(process.stdout.isTTY ? printable(Buffer.from(bytes).toString()) : bytes);
  else
    print(
      `${target.path}: ${isWritten ? `${changed.toLocaleString('en')} ${changed === 1 ? 'entry' : 'entries'} written` : 'up to date'}`,
    );
  return problems;
}

/** For a read-only key. Gives the number of translations that did not come. */
async function waitWithoutStatus(
  recount: () => Promise<number>,
  timeout: number | undefined,
  signal: AbortSignal,
): Promise<number> {
  let deadline = Date.now() + (timeout ?? STALL_SECONDS) * 1000;
  let lacking = await recount();
  while (lacking > 0 && Date.now() < deadline) {
    await pause(POLL_MS, signal);
    const before = lacking;
    lacking = await recount();
    if (lacking === 0 || lacking >= before) continue;
    tell(`${counted(lacking, 'translation')} to go.`);
    if (timeout === undefined) deadline = Date.now() + STALL_SECONDS * 1000;
  }
  return lacking;
}
