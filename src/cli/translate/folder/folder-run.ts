import { createReadStream } from 'node:fs';
import { chmod, mkdir, stat } from 'node:fs/promises';
import pMap from 'p-map';
import { reasonOf, UsageError } from '../../errors.js';
import { listenForStop } from '../../signals.js';
import { counted, listed, tell } from '../../terminal.js';
import type { Document, Failure, Order } from '../find-documents.js';
import type { Output } from '../output.js';
import { DUE, type Orphan, type OutputFolder, type State } from './output-folder.js';
import { OBSTACLES } from './report.js';
import { asCopy, type Target } from './survey.js';

const COPIES_AT_ONCE = 16;
/** Out of date, and in the way: someone else wrote or changed the file. */
const NOT_OURS: State[] = ['editedAndStale', 'foreign'];

export interface FolderFlags {
  check?: boolean;
  prune?: boolean;
  copy?: boolean;
  force?: boolean;
  keepEdits?: boolean;
  remake?: boolean;
  refresh?: boolean;
  dryRun?: boolean;
}

/** The work that brings a folder into step, and what came of it. */
export class FolderRun implements Output {
  readonly failures: Failure[] = [];
  private readonly translations = new Map<Document, Map<string, Target>>();
  private readonly copies: Target[] = [];

  constructor(
    private readonly folder: OutputFolder,
    private readonly flags: FolderFlags,
  ) {}

  /** Decides what becomes of a target. */
  add(target: Target): void {
    const { document, wanted, state } = target;
    const isRemade = (this.flags.remake || this.flags.refresh) && state === 'current' && wanted.kind !== 'copy';
    if (!isRemade && !this.isDue(state)) return this.leave(target, state);
    if (wanted.kind === 'copy') return void this.copies.push(target);
    if (!this.translations.has(document)) this.translations.set(document, new Map());
    this.translations.get(document)!.set(wanted.to, target);
  }

  /** Each document with the languages that it lacks. */
  get orders(): Order[] {
    return [...this.translations].map(([document, targets]) => ({ document, to: [...targets.keys()] }));
  }

  async prune(orphans: Orphan[]): Promise<void> {
    const { prune, dryRun, keepEdits } = this.flags;
    const unedited: string[] = [];
    for (const { output, isEdited } of orphans) {
      const path = this.folder.pathOf(output);
      if (!isEdited) {
        if (prune && !dryRun) await this.folder.remove(output);
        unedited.push(path);
      } else if (keepEdits) this.folder.forget(output);
      else tell(`${path}: kept, as it was edited, though its source is gone. Delete it, or give --keep-edits.`);
    }
    if (unedited.length === 0) return;
    const verb = !prune ? '--prune would remove' : dryRun ? 'Would remove' : 'Removed';
    tell(`${verb} ${counted(unedited.length, 'file')} whose source is gone: ${listed(unedited)}.`);
  }

  /** Finds out that the folder cannot be made before anything is paid for, and makes the copies. */
  async begin(): Promise<void> {
    const { folder, out } = this.folder.layout;
    const copies = counted(this.copies.length, 'file');
    if (this.flags.dryRun) return this.copies.length > 0 ? tell(`Would copy ${copies}.`) : undefined;
    await mkdir(folder, { recursive: true }).catch((error) => {
      throw new UsageError(`--out ${folder} cannot be made a folder: ${reasonOf(error)}.`);
    });
    if (this.copies.length === 0) return;
    const signal = listenForStop();
    const attempt = (target: Target): Promise<boolean> =>
      this.copy(target, signal).catch((error) => {
        this.failures.push({ path: target.document.path, reason: reasonOf(error) });
        return false;
      });
    const done = await pMap(this.copies, (target) => !signal.aborted && attempt(target), {
      concurrency: COPIES_AT_ONCE,
    });
    signal.throwIfAborted();
    tell(`Copied ${counted(done.filter(Boolean).length, 'file')} into ${out}.`);
  }

  write(document: Document, language: string, translation: AsyncIterable<Uint8Array>): Promise<boolean> {
    return this.put(this.translations.get(document)!.get(language)!, translation);
  }

  async passOver({ document, to }: Order): Promise<boolean> {
    const targets = to.map((language) => this.translations.get(document)!.get(language)!);
    // To skip it would leave an old translation standing as if it were right.
    for (const { wanted } of targets) if (await this.folder.holdsTranslation(wanted.output)) return false;
    if (this.flags.dryRun) return true;
    for (const target of targets) {
      this.folder.skip(target.wanted);
      if (!this.flags.copy) continue;
      const wanted = asCopy(target.wanted, target.sourceDigest);
      const copy = { ...target, wanted, state: await this.folder.stateOf(wanted) };
      if (this.isDue(copy.state)) await this.copy(copy);
      else this.leave(copy, copy.state);
    }
    return true;
  }

  private isDue(state: State): boolean {
    return this.flags.force ? state !== 'current' : DUE.includes(state);
  }

  private async copy(target: Target, signal?: AbortSignal): Promise<boolean> {
    const { path } = target.document;
    // Opened only when it is read, so that a write that fails first leaves no stream behind.
    const content = { [Symbol.asyncIterator]: () => createReadStream(path, { signal })[Symbol.asyncIterator]() };
    if (!(await this.put(target, content))) return false;
    await chmod(this.folder.pathOf(target.wanted.output), (await stat(path)).mode & 0o777);
    return true;
  }

  private async put(target: Target, content: AsyncIterable<Uint8Array>): Promise<boolean> {
    const isWritten = await this.folder.write(target.wanted, content, this.flags.force ?? false);
    if (!isWritten) this.leave(target, 'foreign');
    return isWritten;
  }

  private leave({ wanted }: Target, state: State): void {
    const path = this.folder.pathOf(wanted.output);
    if (this.flags.keepEdits && NOT_OURS.includes(state)) {
      this.folder.keepEdits(wanted);
      tell(`${path}: kept, and taken as up to date.`);
    } else if (OBSTACLES[state]) this.failures.push({ path, reason: `left as it is: ${OBSTACLES[state]}` });
  }
}
