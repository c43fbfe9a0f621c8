import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError, type Catalog, type LocalCopy, type LocalCopyOptions } from '../../client/index.js';
import { messageOf } from '../../core/errors.js';
import { withGateway } from '../connect.js';
import { print, tell } from '../terminal.js';
import { localesOf, pathOf, writeLocaleFiles, type FileFlags } from './locale-files.js';

const RETRY_MS = 2000;

export async function syncCatalog(name: string, flags: FileFlags & { out: string; once?: boolean }): Promise<void> {
  const destination = { ...flags, fallback: true };
  let complaint: string | undefined;
  let kept: string[] = [];
  let change = new AbortController();

  function onError(error: unknown): void {
    if (complaint !== messageOf(error))
      tell(`${(complaint = messageOf(error))} The files stay as they are; trying again.`);
  }

  async function writeFiles(copy: LocalCopy): Promise<void> {
    const { version } = copy;
    const locales = localesOf(copy.catalog, flags.locale, true);
    const written = await writeLocaleFiles(copy, locales, destination);
    for (const gone of kept.filter((locale) => !locales.includes(locale)))
      await rm(pathOf(gone, destination), { force: true });
    kept = locales;
    if (written.length > 0) print(`Version ${version}: wrote ${written.join(', ')}.`);
  }

  await withGateway(flags, async (client, signal) => {
    const catalog = client.catalog(name);
    const options: LocalCopyOptions = {
      locales: flags.locale,
      snapshot: join(flags.out, `.transplice-${encodeURIComponent(name)}.snapshot`),
      onChange() {
        complaint = undefined;
        change.abort();
      },
    };
    const copy = await (flags.once
      ? catalog.localCopy({ ...options, events: false })
      : openPatiently(catalog, { ...options, onError }, signal));
    signal.addEventListener('abort', () => change.abort());
    try {
      if (flags.once) await copy.sync();
      // A fault at the start is most likely in the flags. A later one, such as a full disk, may pass.
      change = new AbortController();
      await writeFiles(copy);
      while (!flags.once && !signal.aborted) {
        if (!change.signal.aborted) await once(change.signal, 'abort');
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
  });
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
