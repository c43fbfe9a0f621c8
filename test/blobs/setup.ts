import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** The sizes of the files that jobs have in a folder, by path. */
export function jobFilesIn(dir: string): Record<string, number> {
  const paths = (readdirSync(dir, { recursive: true }) as string[]).filter((path) => /^[^+]+\//.test(path));
  return Object.fromEntries(paths.map((path) => [path, statSync(join(dir, path)).size]));
}

export const jobFoldersIn = (dir: string) => readdirSync(dir).filter((name) => !name.includes('+'));

export function formOf(file: string | Buffer, name: string, fields: Record<string, string> = {}) {
  const form = new FormData();
  for (const [field, value] of Object.entries(fields)) form.set(field, value);
  form.set('file', new Blob([file]), name);
  return form;
}
