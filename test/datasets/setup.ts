import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { TranspliceClient } from '../../src/client/index.js';
import { cleanEnvironment, CLI, startGateway, type GatewayOptions } from '../support/gateway.js';

/** A folder's files by path. Undefined takes one away. */
export type Files = Record<string, string | Buffer | undefined>;

export function readFolder(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]));
}

export const ORCHARD = readFolder(fileURLToPath(new URL('../fixtures/datasets/orchard', import.meta.url)));

/** The orchard's `datapackage.json` with some of its text replaced. */
export function packageWith(...edits: [string, string][]) {
  const compact = JSON.stringify(JSON.parse(ORCHARD['datapackage.json']));
  return { 'datapackage.json': edits.reduce((text, [from, to]) => text.replace(from, to), compact) };
}

export function upload(files: Files) {
  return new Map(
    Object.entries(files).flatMap(([path, content]) =>
      content === undefined ? [] : [[path, new Blob([content])] as const],
    ),
  );
}

export async function temporaryFolder(files: Files = {}) {
  const path = await mkdtemp(join(tmpdir(), 'dataset-'));
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    await mkdir(dirname(join(path, name)), { recursive: true });
    await writeFile(join(path, name), content);
  }
  return { path, close: () => rm(path, { recursive: true, force: true }) };
}

export async function startDatasets(options?: GatewayOptions) {
  const gateway = await startGateway(options);
  const { datasets } = new TranspliceClient({ url: gateway.url, apiKey: options?.key, retries: 0 });
  let count = 0;

  /** Imports the orchard with some files changed. */
  function put(name: string, changes: Files = {}, actions?: unknown[]) {
    const content = actions?.map((line) => `${typeof line === 'string' ? line : JSON.stringify(line)}\r\n`).join('');
    return datasets.import(name, upload({ ...ORCHARD, ...changes }), {
      actions: content === undefined ? undefined : { name: 'actions.txt', content },
    });
  }

  return {
    gateway,
    datasets,
    put,
    async create(changes: Files = {}) {
      const name = `orchard${++count}`;
      await put(name, changes);
      return name;
    },
    /** Every translated cell, by language, resource, key and column. */
    async cellsOf(name: string, version?: number) {
      const all: Record<string, string> = {};
      for (const language of Object.keys((await datasets.get(name, { version })).coverage)) {
        for (const { resource, key, column, text } of (await datasets.cells(name, language, { version, limit: 10_000 }))
          .cells) {
          all[`${language} ${resource} ${Object.values(key)} ${column}`] = text;
        }
      }
      return all;
    },
    run: (...args: string[]) =>
      new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
        const command = [CLI, 'dataset', ...args, '--url', gateway.url];
        execFile(process.execPath, command, { env: cleanEnvironment() }, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        );
      }),
    stop: gateway.stop,
  };
}

export type Harness = Awaited<ReturnType<typeof startDatasets>>;
