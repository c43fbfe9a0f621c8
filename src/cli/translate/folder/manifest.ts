import { appendFileSync, constants } from 'node:fs';
import { lstat, readFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { writeAtomically } from '../../../client/write-atomically.js';
import { UsageError } from '../../errors.js';

export const MANIFEST_NAME = '.transplice-manifest.jsonl';
const VERSION = 1;
const FIELDS = ['output', 'source', 'to', 'kind', 'inputs', 'result'] as const;
const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW;

/** One line of the manifest. Its paths start at the manifest's folder. */
export interface Entry {
  output: string;
  source: string;
  to: string;
  /**
   * Absent for a translation. `withheld` is one that was made but not written, as another's file was in its place.
   * `skipped` is a source that the gateway does not read.
   */
  kind?: 'copy' | 'withheld' | 'skipped';
  /** The digest of the source and the options. */
  inputs: string;
  /** The digest of what was made of them. */
  result?: string;
}

/**
 * What earlier runs wrote to a folder. The file is its own journal: a run appends an entry before each output takes its
 * place, and sorts the file at its end. So after a kill, or a merge that kept both sides, an output has several entries,
 * and the one that matches its content is true. Anyone who can commit can write entries, so their paths prove nothing.
 */
export class Manifest {
  /** What this run has settled, by output. */
  private readonly changes = new Map<string, Entry[]>();

  private constructor(
    readonly folder: string,
    private readonly stored: Map<string, Entry[]>,
  ) {}

  static async open(folder: string): Promise<Manifest> {
    const path = join(folder, MANIFEST_NAME);
    return new Manifest(resolve(folder), parse(await readText(path), path));
  }

  /** A path as entries have it. */
  nameOf(path: string): string {
    return relative(this.folder, path);
  }

  pathOf(name: string): string {
    return resolve(this.folder, name);
  }

  /** As they were when the run began. */
  entries(): Entry[] {
    return [...this.stored.values()].flat();
  }

  entriesOf(output: string): Entry[] {
    return this.changes.get(output) ?? this.stored.get(output) ?? [];
  }

  /** Adds an entry at once, beside those that the output has. The line break ends a line that a crash left torn. */
  journal(entry: Entry): void {
    appendFileSync(this.pathOf(MANIFEST_NAME), `\n${lineOf(entry)}\n`, { flag: APPEND as unknown as string });
  }

  /** Replaces an output's entries, from the next `save` on. */
  set(output: string, entries: Entry[]): void {
    this.changes.set(output, entries);
  }

  async save(): Promise<void> {
    const path = this.pathOf(MANIFEST_NAME);
    // A run for another language may have written meanwhile.
    const before = await readText(path);
    const entries = [...new Map([...parse(before, path), ...this.changes]).values()].flat();
    if (entries.length === 0 && before === '') return;
    // Git takes changes to neighbouring lines for a conflict, so a blank line parts the entries.
    const lines = [JSON.stringify({ version: VERSION }), ...new Set(entries.map(lineOf).sort())];
    const text = `${lines.join('\n\n')}\n`;
    if (text !== before.replaceAll('\r\n', '\n')) await writeAtomically(path, text);
  }
}

function lineOf(entry: Entry): string {
  return JSON.stringify(entry, [...FIELDS]);
}

async function readText(path: string): Promise<string> {
  const stats = await lstat(path).catch(() => undefined);
  if (stats && !stats.isFile()) throw new UsageError(`${path} must be a plain file, not a link or a folder.`);
  return stats ? readFile(path, 'utf8') : '';
}

/** Passes over conflict markers and torn lines. An output that loses its entry only counts as another's. */
function parse(text: string, path: string): Map<string, Entry[]> {
  const entries = new Map<string, Entry[]>();
  for (const line of text.split('\n')) {
    const value = parseLine(line.trim());
    if (Number(value?.version) > VERSION) {
      throw new UsageError(`${path} was written by a later release of Transplice. Upgrade to use it.`);
    }
    if (!value || !isEntry(value)) continue;
    if (!entries.has(value.output)) entries.set(value.output, []);
    entries.get(value.output)!.push(value);
  }
  return entries;
}

function parseLine(line: string): Record<string, unknown> | undefined {
  try {
    return line.startsWith('{') ? (JSON.parse(line) as Record<string, unknown>) : undefined;
  } catch {
    return undefined;
  }
}

function isEntry(value: Record<string, unknown>): value is Record<string, unknown> & Entry {
  return FIELDS.every(
    (name) => typeof value[name] === 'string' || (value[name] === undefined && ['kind', 'result'].includes(name)),
  );
}
