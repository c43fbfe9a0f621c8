import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type Catalog, type LocalCopy, type LocalCopyOptions } from '../../client/index.js';
import { messageOf } from '../../core/errors.js';
import type { ExportedFile } from '../../locale-files/export-file.js';
import { describeProblem } from '../../locale-files/problems.js';
import { withGateway } from '../connect.js';
import { print, tell } from '../terminal.js';
import { exportOnce } from './export-catalog.js';
import { checkDestination, type ExportFlags, FileWriter } from './file-writer.js';

const RETRY_MS = 2000;
/** A catalog that is being worked on has these problems all the time, so they are not reported. */
const PASSING = ['untranslated', 'fallback', 'stale', 'removed'];

export async function syncCatalog(name: string, given: ExportFlags): Promise<void> {
  checkDestination(given, false);
  const flags = { ...given, fallback: true };
  await withGateway(flags, (client, signal) => (flags.once ? exportOnce : follow)(client.catalog(name), flags, signal));
}

async function follow(catalog: Catalog, flags: ExportFlags, signal: AbortSignal): Promise<void> {
  const writer = new FileWriter(catalog, flags, signal);
  let complaint: string | undefined;
  let kept = new Map<string, ExportedFile>();
  let change = new AbortController();

  function onError(error: unknown): void {
    if (complaint === messageOf(error) || signal.aborted) return;
    complaint = messageOf(error);
    tell(`${complaint} The files stay as they are; trying again.`);
  }

  function onChange(): void {
    complaint = undefined;
    change.abort();
  }

  async function writeFiles(copy: LocalCopy): Promise<void> {
    // One version for all the files.
    const { version } = copy;
    const content = { catalog: copy.catalog, phrases: new Map(copy.phrases) };
    const files = new Map<string, ExportedFile>();
    const written: string[] = [];
    for (const target of await writer.targets(content.catalog)) {
      const file = await writer.write(target, content);
      const told = new Set(kept.get(target.path!)?.problems.map(({ message }) => message));
      for (const problem of file.problems)
        if (!PASSING.includes(problem.code) && !told.has(problem.message))
          tell(describeProblem({ ...problem, file: target.path }));
      files.set(target.path!, file);
      if (file.isWritten) written.push(target.locale);
    }
    for (const [path, file] of kept) if (!files.has(path)) await writer.remove(path, file);
    kept = files;
    if (written.length > 0) print(`Version ${version}: wrote ${written.join(', ')}.`);
  }

  const copy = await openPatiently(catalog, { locales: flags.locale, onChange, onError }, signal);
  signal.addEventListener('abort', () => change.abort());
  try {
    // A fault at the start is most likely in the flags. A later one, such as a full disk, may pass.
    change = new AbortController();
    await writeFiles(copy);
    while (!signal.aborted) {
      if (!change.signal.aborted) await once(change.signal, 'abort');
      if (signal.aborted) break;
      change = new AbortController();
      await writeFiles(copy).catch(async (error: unknown) => {
        onError(error);
        await sleep(RETRY_MS);
        change.abort();
      });
    }
  } finally {
    await copy.close();
  }
}

/** An agent may start before its gateway. A refusal, of the key or of the name, is final. */
async function openPatiently(catalog: Catalog, options: LocalCopyOptions, signal: AbortSignal): Promise<LocalCopy> {
  for (;;) {
    try {
      return await catalog.localCopy(options);
    } catch (error) {
      if (error instanceof ApiError && error.status < 500 && error.status !== 429) throw error;
      options.onError?.(error);
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
