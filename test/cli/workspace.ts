import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { MANIFEST_NAME } from '../../src/cli/translate/folder/manifest.js';
import { cleanEnvironment, CLI } from '../support/gateway.js';

/** A folder of a user's files, in which the built command is run. */
export async function createWorkspace(files: Record<string, string | Buffer> = {}) {
  const root = fs.mkdtempSync(join(tmpdir(), 'cli-'));
  const path = (name: string) => join(root, name);
  const running = new Set<() => Promise<unknown>>();
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(path(name)), { recursive: true });
    fs.writeFileSync(path(name), content);
  }

  function start(args: string[], env: Record<string, string> = {}, launcher = [process.execPath, CLI]) {
    const child = spawn(launcher[0], [...launcher.slice(1), ...args], {
      cwd: root,
      env: cleanEnvironment({ TRANSPLICE_DATA_DIR: path('.data'), ...env }),
      // A process group of its own, as a shell gives it.
      detached: true,
    });
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    }
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
    running.add(() => (child.kill(), ended));
    return { child, output, ended, pressCtrlC: () => process.kill(-child.pid!, 'SIGINT') };
  }

  return {
    path,
    start,
    run: (...args: Parameters<typeof start>) => start(...args).ended,
    /** Every file under a folder but the manifest, with its text. */
    read(folder: string) {
      const entries = fs.readdirSync(path(folder), { recursive: true, withFileTypes: true });
      const paths = entries
        .filter((entry) => entry.isFile() && entry.name !== MANIFEST_NAME)
        .map((entry) => join(entry.parentPath, entry.name));
      return Object.fromEntries(paths.map((file) => [relative(path(folder), file), fs.readFileSync(file, 'utf8')]));
    },
    async close() {
      await Promise.all([...running].map((end) => end()));
      fs.rmSync(root, { recursive: true, force: true });
    },
  };
}
