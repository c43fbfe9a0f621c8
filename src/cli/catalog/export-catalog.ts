import type { Catalog, CatalogStatus } from '../../client/index.js';
import { pause } from '../../client/waiting.js';
import { describeProblem, type FileProblem } from '../../locale-files/problems.js';
import { isAwaited } from '../../locale-files/wanted.js';
import { fallbackChain } from '../../messages/fallback.js';
import { withGateway } from '../connect.js';
import { counted, print, printable, tell } from '../terminal.js';
import { checkDestination, type Content, type ExportFlags, FileWriter, type Target } from './file-writer.js';
import { reportFailures, waitForTranslations } from './wait-for-translations.js';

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
  const copy = await catalog.localCopy({ locales: flags.locale, events: false, pollMs: 2 ** 31 - 1 });
  try {
    const { sourceLocale } = copy.catalog;
    const targets = await writer.targets(copy.catalog);
    const awaited = [...new Set(targets.map(({ locale }) => fallbackChain(locale, copy.catalog)[0]!))].filter(
      (locale) => locale !== sourceLocale,
    );
    const lacking = (): number =>
      awaited.reduce(
        (sum, locale) => sum + [...copy.phrases.values()].filter((phrase) => isAwaited(phrase, locale)).length,
        0,
      );
    let status: CatalogStatus | undefined;
    if (flags.wait && lacking() > 0) {
      status = await waitForTranslations(catalog, { locale: awaited, timeout: flags.timeout }, signal);
      await copy.sync();
      if (!status) await waitUnseen(() => copy.sync(), lacking, flags.timeout, signal);
    }

    // One version for all the files.
    const content: Content = { catalog: copy.catalog, phrases: new Map(copy.phrases) };
    const isComplete = !flags.wait || lacking() === 0;
    const problems: FileProblem[] = [];
    for (const target of targets) problems.push(...(await writeOne(writer, target, content, isComplete)));
    if (targets[0]?.path !== undefined)
      print(`${counted(targets.length, 'file')}, from version ${copy.version} of ${catalog.name}.`);
    if (problems.some(({ code }) => code === 'edited'))
      tell('Import a file to give its texts to the catalog, or export with --force to replace them.');
    if (problems.some(({ code }) => code === 'no_place')) process.exitCode = 1;
    if (isComplete || (status && reportFailures(status, awaited))) return;
    tell(`${counted(lacking(), 'translation')} did not come. "transplice catalog status" says why, to a full key.`);
    process.exitCode = 1;
  } finally {
    await copy.close();
  }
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

/** For a key that may not see the catalog's status. */
async function waitUnseen(
  refresh: () => Promise<void>,
  lacking: () => number,
  timeout: number | undefined,
  signal: AbortSignal,
): Promise<void> {
  let deadline = Date.now() + (timeout ?? STALL_SECONDS) * 1000;
  for (let left = lacking(); left > 0 && Date.now() < deadline;) {
    await pause(POLL_MS, signal);
    await refresh();
    const now = lacking();
    if (now > 0 && now < left) tell(`${counted(now, 'translation')} to go.`);
    if (now < left && timeout === undefined) deadline = Date.now() + STALL_SECONDS * 1000;
    left = now;
  }
}
