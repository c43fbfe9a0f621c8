import type { Bytes, ByteSource } from '../core/byte-source.js';
import { GatewayError } from '../core/errors.js';

/** The job that a blob belongs to. Its id is a UUID. */
export interface BlobOwner {
  tenant: string;
  id: string;
}

export interface BlobKey extends BlobOwner {
  /** Letters, digits and `-`. */
  name: string;
}

/** Where large sources and results are kept, outside Redis. A failure that may pass is `storage_unavailable`. */
export interface Blobs {
  /** For people: a folder or a bucket. */
  readonly location: string;
  /**
   * Resolves once the bytes would survive a power cut. A blob is seen whole or not at all, and replaces an earlier one.
   * An error of `bytes` is thrown on as it is.
   */
  put(key: BlobKey, bytes: Bytes): Promise<{ size: number }>;
  /** Undefined if there is no such blob. If it goes while it is being read, the read throws `fileMissing()`. */
  open(key: BlobKey): Promise<ByteSource | undefined>;
  /** The names of an owner's whole blobs. */
  names(owner: BlobOwner): Promise<string[]>;
  /** Also takes what an unfinished `put` left. Harmless twice. */
  deleteAll(owner: BlobOwner): Promise<void>;
  /** Each owner that has anything stored, once. */
  list(): AsyncIterable<BlobOwner>;
  /** Absent where the room has no end. */
  freeBytes?(): Promise<number>;
}

/** One safe step of a path, even for a tenant that is named `..`. */
export function folderOf({ tenant, id }: BlobOwner): string {
  return `${id}_${tenant}`;
}

/** Undefined for a name that the gateway did not make. */
export function ownerOf(folder: string): BlobOwner | undefined {
  const [, id, tenant] = /^([0-9a-f-]{36})_(.+)$/.exec(folder) ?? [];
  return id && tenant ? { tenant, id } : undefined;
}

/** Whether it stays within its job's folder. For a key that comes from outside the gateway. */
export function isBlobKey(key: BlobKey): boolean {
  return /^[0-9a-f-]{36}_[\w.+-]+$/.test(folderOf(key)) && /^[^./][^/]*$/.test(key.name);
}

export function unavailable(message: string, cause?: unknown): GatewayError {
  return new GatewayError('storage_unavailable', message, { retryAfterSeconds: 10 }, { cause });
}

export function fileMissing(): GatewayError {
  const message =
    "A file of this job is missing from the gateway's storage, or is not whole. Restore it from a backup, or submit the job again.";
  return new GatewayError('file_missing', message);
}
