import { ApiError, type Catalog, type CatalogStatus } from '../../client/index.js';
import { parseLanguage } from '../../core/languages.js';
import { UsageError } from '../errors.js';
import { ProgressBar } from '../progress-bar.js';
import { counted, tell } from '../terminal.js';

const FAILURES_SHOWN = 10;
/** Between lines of progress where no bar can be drawn, as in a CI log. */
const LOG_INTERVAL_MS = 10_000;

export interface WaitFlags {
  /** Default: all the targets. Any that is not a target is passed over. */
  locale?: string[];
  /** In seconds. Default: none. */
  timeout?: number;
}

type Coverage = CatalogStatus['coverage'][string];

/** The coverage of the targets that were asked for, or of all. */
export function coverageOf({ coverage }: CatalogStatus, asked: string[] | undefined): [string, Coverage][] {
  const locales = asked?.map((locale) => parseLanguage(locale, '--locale'));
  return Object.entries(coverage).filter(([locale]) => locales?.includes(locale) ?? true);
}

/**
 * Has what failed in earlier runs tried again, then shows progress until nothing is on its way.
 * Gives undefined at once for a read-only key, which may not see the catalog's status.
 */
export async function waitForTranslations(
  catalog: Catalog,
  { locale, timeout }: WaitFlags,
  signal: AbortSignal,
): Promise<CatalogStatus | undefined> {
  const bar = new ProgressBar();
  const deadline = timeout === undefined ? undefined : AbortSignal.timeout(timeout * 1000);
  const options = { signal: deadline ? AbortSignal.any([signal, deadline]) : signal };
  let [most, pending, loggedAt] = [0, 0, performance.now()];

  function onProgress(status: CatalogStatus): void {
    pending = coverageOf(status, locale).reduce((sum, [, counts]) => sum + counts.pending, 0);
    most = Math.max(most, pending);
    const caption = `${counted(pending, 'translation')} to go`;
    bar.update(1 - pending / (most || 1), caption);
    if (bar.isDrawn || performance.now() - loggedAt < LOG_INTERVAL_MS) return;
    loggedAt = performance.now();
    tell(`${caption}.`);
  }

  try {
    const status = await catalog.retry(options).catch((error: unknown) => {
      // A key with the scope `submit` may not ask for a retry, but it may watch.
      if (isForbidden(error)) return catalog.status(options);
      throw error;
    });
    const locales = coverageOf(status, locale).map(([target]) => target);
    return await catalog.wait({ ...options, locales, onProgress });
  } catch (error) {
    if (isForbidden(error)) return undefined;
    if (!deadline?.aborted || signal.aborted) throw error;
    const where = `The jobs labelled "catalog:${catalog.name}" say what they wait for.`;
    throw new UsageError(`After ${timeout} s, ${counted(pending, 'translation')} had not come. ${where}`);
  } finally {
    bar.close();
  }
}

function isForbidden(error: unknown): boolean {
  return error instanceof ApiError && error.code === 'forbidden';
}

/** Whether some translations will not come. */
export function hasFailures(status: CatalogStatus, asked?: string[]): boolean {
  return coverageOf(status, asked).some(
    ([, { failed, unsupported, missing }]) => failed > 0 || (unsupported && missing > 0),
  );
}

/** Says which translations will not come, and why. If there are any, the command will exit with 1. */
export function reportFailures(status: CatalogStatus, asked?: string[]): void {
  const coverage = coverageOf(status, asked);
  for (const [locale, { unsupported, missing, doubtful }] of coverage) {
    if (doubtful) tell(`${locale} has ${counted(doubtful, 'doubtful translation')}. Review them in the console.`);
    if (unsupported && missing > 0) tell(`${locale} lacks ${counted(missing, 'translation')}. ${unsupported}`);
  }
  const failed = coverage.reduce((sum, [, counts]) => sum + counts.failed, 0);
  if (failed > 0) {
    const listed = status.failures.filter(({ locale }) => coverage.some(([target]) => target === locale));
    const shown = listed.slice(0, FAILURES_SHOWN);
    tell(`${counted(failed, 'translation')} failed:`);
    for (const { id, locale, message } of shown) tell(`  ${locale} ${JSON.stringify(id)}: ${message}`);
    if (failed > shown.length) tell(`  and ${(failed - shown.length).toLocaleString('en')} more`);
  }
  if (hasFailures(status, asked)) process.exitCode = 1;
}
