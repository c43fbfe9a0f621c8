import { accessSync, constants, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachedDataVersionTag } from 'node:v8';
import type { Script } from 'node:vm';
import { threadId } from 'node:worker_threads';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

/** What V8 has compiled of a bundle, kept in a file for the next start. Without it a start is only slower. */
export class CodeCache {
  /** Stands for V8's version and flags. */
  private readonly v8Tag = cachedDataVersionTag();
  private readonly path: string | undefined;

  /** `build` differs for every text of the bundle. Each `name` has a file of its own. */
  constructor(
    bundle: URL,
    private readonly build: string,
    name: string,
    env: NodeJS.ProcessEnv = process.env,
  ) {
    const folder = folderFor(bundle, env);
    // Neither the build nor Node's version is in it, so an upgrade replaces the file and leaves none behind.
    const key = [bundle.href, name, process.execPath, this.v8Tag].join('\n');
    this.path = folder && join(folder, `${crc32(key).toString(16)}.cache`);
  }

  read(): Buffer | undefined {
    if (!this.path) return undefined;
    try {
      const file = readFileSync(this.path);
      const code = file.subarray(CHECKSUM_BYTES);
      return file.readUInt32BE() === this.checksumOf(code) ? code : undefined;
    } catch {
      return undefined;
    }
  }

  /** Gives whether it was written. */
  write(script: Script): boolean {
    // V8 would mark the code with the flags of this moment, and refuse it at the next start.
    if (!this.path || cachedDataVersionTag() !== this.v8Tag) return false;
    const draft = `${this.path}.${process.pid}-${threadId}.cache`;
    try {
      mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
      const code = script.createCachedData();
      const checksum = Buffer.alloc(CHECKSUM_BYTES);
      checksum.writeUInt32BE(this.checksumOf(code));
      try {
        writeFileSync(draft, Buffer.concat([checksum, code]), { mode: 0o644 });
        renameSync(draft, this.path);
      } finally {
        rmSync(draft, { force: true });
      }
      return true;
    } catch {
      return false;
    }
  }

  /** V8 takes damaged code, code for any source of the same length, and code from some other releases of Node. */
  private checksumOf(code: Buffer): number {
    return crc32(code, crc32(`${this.build} ${process.version} ${process.arch}`));
  }
}

/** Beside the bundle if this user may write there, and else among the user's own caches. */
function folderFor(bundle: URL, { XDG_CACHE_HOME, HOME = '' }: NodeJS.ProcessEnv): string | undefined {
  const beside = dirname(fileURLToPath(bundle));
  try {
    accessSync(beside, constants.W_OK);
    return beside;
  } catch {
    const own = join(XDG_CACHE_HOME || join(HOME, '.cache'), 'transplice');
    return isAbsolute(own) ? own : undefined;
  }
}
