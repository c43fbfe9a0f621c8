import { sizeOfTable, type SegmentTable } from './segment-table.js';

const MAX_BYTES = 64 * 2 ** 20;
const MAX_TABLES = 200;
const IDLE_MS = 15 * 60_000;

interface Entry {
  state: string;
  table: Promise<SegmentTable>;
  bytes: number;
  expiry: NodeJS.Timeout;
}

/** The tables of the jobs that are being reviewed through this process, so that a document is read once for all its pages. */
export class TableCache {
  /** The last used come last. */
  private readonly entries = new Map<string, Entry>();

  /** A table that was made in another `state` is made again. */
  async get(name: string, state: string, make: () => Promise<SegmentTable>): Promise<SegmentTable> {
    const known = this.entries.get(name);
    this.drop(name);
    const table = known?.state === state ? known.table : make();
    const entry = { state, table, bytes: 0, expiry: setTimeout(() => this.drop(name), IDLE_MS).unref() };
    this.entries.set(name, entry);
    try {
      entry.bytes = sizeOfTable(await table);
    } catch (error) {
      if (this.entries.get(name) === entry) this.drop(name);
      throw error;
    }
    this.makeRoom();
    return table;
  }

  private makeRoom(): void {
    let bytes = [...this.entries.values()].reduce((sum, entry) => sum + entry.bytes, 0);
    for (const [name, entry] of this.entries) {
      if (this.entries.size === 1 || (bytes <= MAX_BYTES && this.entries.size <= MAX_TABLES)) return;
      bytes -= entry.bytes;
      this.drop(name);
    }
  }

  private drop(name: string): void {
    clearTimeout(this.entries.get(name)?.expiry);
    this.entries.delete(name);
  }
}
