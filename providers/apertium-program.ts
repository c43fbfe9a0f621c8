import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { canonicalLanguage } from '../src/core/languages.js';
import { ProviderError } from './provider.js';

export const INSTALL_APERTIUM = 'Install Apertium with a language pair (apt-get install apertium apertium-eng-spa)';

/** One installed direction, such as `spa-eng_US`. */
export interface Mode {
  name: string;
  from: string;
  to: string;
}

/** Empty when the program is missing. Modes that are no translation, such as `eng-spa-tagger`, are left out. */
export function installedModes(env: NodeJS.ProcessEnv): Mode[] {
  const { stdout } = spawnSync('apertium', ['-l'], { env, encoding: 'utf8', timeout: 10_000 });
  return [...(stdout ?? '').matchAll(/^\s*(([a-z]{2,3}(?:_\w+)?)-([a-z]{2,3}(?:_\w+)?))$/gm)].flatMap(
    ([, name, source, target]) => {
      // Apertium's plain Portuguese is Portugal's.
      const [from, to] = [source!, target!].map((code) => canonicalLanguage(/^(pt|por)$/.test(code) ? 'pt-PT' : code));
      return from && to ? [{ name: name!, from, to }] : [];
    },
  );
}

/** Translates an HTML document with one run of the program. */
export async function runApertium(mode: string, html: string, signal: AbortSignal): Promise<string> {
  // It cannot read the socket that Node gives a child as standard input.
  const folder = await mkdtemp(join(tmpdir(), 'transplice-apertium-'));
  try {
    const input = join(folder, 'input.html');
    await writeFile(input, html);
    signal.throwIfAborted();
    const child = spawn('apertium', ['-u', '-f', 'html-noent', mode, input], {
      // Transfuse, where installed, would take over, and it loses and doubles inline tags.
      env: { ...process.env, APERTIUM_TRANSFUSE: 'no', TMPDIR: folder },
      stdio: ['ignore', 'pipe', 'ignore'],
      // It is a pipeline of a dozen programs, which only a process group can end together.
      detached: true,
    });
    const stop = (): void => killGroup(child.pid);
    signal.addEventListener('abort', stop);
    const [output] = await Promise.all([text(child.stdout), once(child, 'close')]).finally(() =>
      signal.removeEventListener('abort', stop),
    );
    if (child.exitCode === 0) return output;
    throw new ProviderError(
      'provider_unavailable',
      `Apertium ended with ${child.signalCode ?? `status ${child.exitCode}`}.`,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function killGroup(pid: number | undefined): void {
  try {
    if (pid !== undefined) process.kill(-pid, 'SIGKILL');
  } catch {
    // It has just ended by itself.
  }
}
