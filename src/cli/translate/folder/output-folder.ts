import { lstatSync } from 'node:fs';
import { rm, rmdir } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { writeAtomically } from '../../../client/write-atomically.js';
import { isWithin, realLocation } from '../../files.js';
import { Digest, digestOfFile } from './digest.js';
import type { Layout } from './layout.js';
import { MANIFEST_NAME, type Entry, type Manifest } from './manifest.js';

/** The entry that an output should have, short of its result. */
export type Wanted = Omit<Entry, 'result'>;

export type State =
  | 'current'
  | 'missing'
  /** Ours, but made from another source text or with other options. */
  | 'stale'
  /** There with no entry, as the outputs of 0.1.0 are. It becomes ours if it equals the new result. */
  | 'unrecorded'
  /** A person's version of the present source. */
  | 'edited'
  | 'editedAndStale'
  /** Unrecorded, and known to differ from the result. */
  | 'foreign'
  /** The output of another source, which is still there. */
  | 'taken'
  /** Due to be written, but through a link that leads out of the folder. */
  | 'outside';

/** The states in which an output is written without `--force`. */
export const DUE: readonly State[] = ['missing', 'stale', 'unrecorded'];

export interface Orphan {
  output: string;
  isEdited: boolean;
}

/** Stands in for the digest of a link, a folder or a pipe, and equals no result. */
const NOT_A_FILE = Symbol('not a file');

class Withheld extends Error {}

/** The outputs under `--out`: which are ours, and the only ways to write and remove one. */
export class OutputFolder {
  private readonly realFolders = new Map<string, Promise<string>>();

  constructor(
    readonly layout: Layout,
    readonly manifest: Manifest,
  ) {}

  /** As the user would write it. */
  pathOf(output: string): string {
    return join(this.layout.folder, output);
  }

  /** With links followed on the way to the file, but not the file's own. */
  async realPathOf(output: string): Promise<string> {
    return join(await this.realFolder(dirname(output)), basename(output));
  }

  async stateOf(wanted: Wanted): Promise<State> {
    const state = await this.compare(wanted);
    return DUE.includes(state) && !(await this.isInside(wanted.output)) ? 'outside' : state;
  }

  isSkipped({ output, inputs }: Wanted): boolean {
    return this.manifest.entriesOf(output).some((entry) => entry.kind === 'skipped' && entry.inputs === inputs);
  }

  async holdsTranslation(output: string): Promise<boolean> {
    const isRecorded = this.resultsOf(output).some(({ kind }) => kind === undefined);
    return isRecorded && (await this.digestOf(output)) !== undefined;
  }

  /** Notes that the gateway does not read this source, so that it is not offered again until it changes. */
  skip(wanted: Wanted): void {
    const entry: Entry = { ...wanted, kind: 'skipped' };
    this.manifest.journal(entry);
    this.manifest.set(wanted.output, [entry, ...this.resultsOf(wanted.output).filter(({ kind }) => kind === 'copy')]);
  }

  /** Takes the file as a person's version of the present source. It does not become ours. */
  keepEdits(wanted: Wanted): void {
    this.settle({ ...wanted, result: this.resultsOf(wanted.output)[0]?.result });
  }

  /** Gives false, and leaves the file, if what is there is neither ours nor equal to the content. */
  async write(wanted: Wanted, content: AsyncIterable<Uint8Array>, force: boolean): Promise<boolean> {
    const entry: Entry = { ...wanted };
    // The file is judged at the last moment, since a person may have edited it while the job ran.
    const beforeRename = async (result: string): Promise<void> => {
      entry.result = result;
      const present = await this.digestOf(wanted.output);
      const isFree = present === undefined || present === result || this.entryFor(wanted.output, present);
      if (!isFree && !force) throw new Withheld();
      this.manifest.journal(entry);
    };
    try {
      await writeAtomically(this.pathOf(wanted.output), digesting(content, beforeRename));
    } catch (error) {
      if (!(error instanceof Withheld)) throw error;
      if (!this.wasWritten(wanted.output) && !wanted.kind) this.settle({ ...entry, kind: 'withheld' });
      return false;
    }
    this.settle(entry);
    return true;
  }

  /**
   * The outputs in these languages whose source, under `base`, is gone. An entry counts only if this very run would have
   * put that source's result there, so a forged one reaches nothing else.
   */
  async findOrphans(base: string, languages: string[], inUse: Set<string>): Promise<Orphan[]> {
    const orphans = new Map<string, Orphan>();
    for (const { output, source, to } of this.manifest.entries()) {
      if (inUse.has(output) || !languages.includes(to)) continue;
      const sourcePath = this.manifest.pathOf(source);
      if (!isWithin(sourcePath, base) || output !== this.layout.outputOf(to, relative(base, sourcePath))) continue;
      if (output.split(sep).some((step) => ['.git', MANIFEST_NAME].includes(step.toLowerCase()))) continue;
      if (!isGone(sourcePath) || !(await this.isInside(output))) continue;
      const present = await this.digestOf(output);
      if (present === undefined || !this.wasWritten(output)) this.forget(output);
      else orphans.set(output, { output, isEdited: !this.entryFor(output, present) });
    }
    return [...orphans.values()];
  }

  /** Also removes the folders that this leaves empty. */
  async remove(output: string): Promise<void> {
    await rm(this.pathOf(output));
    this.forget(output);
    try {
      for (let folder = dirname(output); folder !== '.'; folder = dirname(folder)) await rmdir(this.pathOf(folder));
    } catch {
      // It holds something else.
    }
  }

  forget(output: string): void {
    this.manifest.set(output, []);
  }

  private async compare(wanted: Wanted): Promise<State> {
    const { output, inputs, source } = wanted;
    const present = await this.digestOf(output);
    if (present === undefined) return 'missing';
    const entries = this.resultsOf(output);
    const forInputs = entries.filter((entry) => entry.inputs === inputs);
    // A copy's inputs are its content, so it needs no entry to be known as right.
    if (forInputs.some(({ result }) => result === present) || (wanted.kind === 'copy' && present === inputs)) {
      this.settle({ ...wanted, result: present as string });
      return 'current';
    }
    const ours = this.entryFor(output, present);
    if (ours) return ours.source === source || isGone(this.manifest.pathOf(ours.source)) ? 'stale' : 'taken';
    if (this.wasWritten(output)) return forInputs.length > 0 ? 'edited' : 'editedAndStale';
    return forInputs.length > 0 || wanted.kind === 'copy' ? 'foreign' : 'unrecorded';
  }

  private settle(entry: Entry): void {
    // The copy of a skipped source leaves it skipped.
    const skipped = this.manifest.entriesOf(entry.output).filter(({ kind }) => kind === 'skipped');
    this.manifest.set(entry.output, entry.kind === 'copy' ? [...skipped, entry] : [entry]);
  }

  private resultsOf(output: string): Entry[] {
    return this.manifest.entriesOf(output).filter(({ kind }) => kind !== 'skipped');
  }

  private wasWritten(output: string): boolean {
    return this.resultsOf(output).some(({ kind }) => kind !== 'withheld');
  }

  private entryFor(output: string, digest: string | symbol): Entry | undefined {
    return this.resultsOf(output).find(({ result }) => result === digest);
  }

  private async digestOf(output: string): Promise<string | symbol | undefined> {
    const path = this.pathOf(output);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats && (stats.isFile() ? digestOfFile(path) : NOT_A_FILE);
  }

  private async isInside(output: string): Promise<boolean> {
    return isWithin(await this.realPathOf(output), await this.realFolder('.'));
  }

  private realFolder(folder: string): Promise<string> {
    if (!this.realFolders.has(folder)) this.realFolders.set(folder, realLocation(this.pathOf(folder)));
    return this.realFolders.get(folder)!;
  }
}

/** A file that merely cannot be reached is not gone. */
function isGone(path: string): boolean {
  try {
    return !lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOTDIR';
  }
}

async function* digesting(
  content: AsyncIterable<Uint8Array>,
  atEnd: (digest: string) => Promise<void>,
): AsyncIterable<Uint8Array> {
  const digest = new Digest();
  for await (const chunk of content) {
    digest.update(chunk);
    yield chunk;
  }
  await atEnd(digest.finish());
}
