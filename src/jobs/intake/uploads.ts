import { createHash, randomUUID } from 'node:crypto';
import { holdIfSmall } from '../../blobs/chunks.js';
import type { Bytes } from '../../core/byte-source.js';
import { MAX_SMALL_BYTES } from '../state/job-blobs.js';
import type { JobFiles } from '../state/job-files.js';
import { UPLOAD_BLOB } from '../state/job-sources.js';

/** A file that was stored as it arrived, under the id that its job will have. */
export interface StoredUpload {
  jobId: string;
  size: number;
  digest: string;
}

export type Upload = Uint8Array | StoredUpload;

/** Takes in one file. */
export type Receive = (bytes: Bytes) => Promise<Upload>;

export function digestOf(upload: Upload): string {
  return 'digest' in upload ? upload.digest : createHash('sha256').update(upload).digest('hex');
}

export function sizeOfUpload(upload: Upload): number {
  return 'size' in upload ? upload.size : upload.length;
}

/** Writes large uploads to the gateway's files as they arrive. Where it keeps none, they are held until they are read. */
export class Uploads {
  constructor(private readonly files: JobFiles | undefined) {}

  /** What `use` receives is erased afterwards, unless a job was made of it. */
  async with<Result>(tenant: string, use: (receive: Receive) => Promise<Result>): Promise<Result> {
    const { files } = this;
    let jobId: string | undefined;
    const receive: Receive = async (bytes) => {
      const held = await holdIfSmall(bytes, files ? MAX_SMALL_BYTES : Infinity);
      if (held instanceof Uint8Array) return held;
      await files!.budget?.require(tenant, 0, 0);
      const hash = createHash('sha256');
      const hashed = async function* (): AsyncGenerator<Uint8Array> {
        for await (const chunk of held) {
          hash.update(chunk);
          yield chunk;
        }
      };
      jobId = randomUUID();
      const { size } = await files!.put({ tenant, id: jobId }, UPLOAD_BLOB, hashed());
      return { jobId, size, digest: hash.digest('hex') };
    };
    try {
      return await use(receive);
    } finally {
      // If this fails, the sweep erases it later.
      if (jobId) await files!.discard({ tenant, id: jobId }).catch(() => undefined);
    }
  }
}
