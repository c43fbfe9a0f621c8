import type { Bytes, ByteSource } from '../core/byte-source.js';
import { fileMissing, folderOf, ownerOf, unavailable, type BlobKey, type BlobOwner, type Blobs } from './blobs.js';
import { holdIfSmall, inChunksOf } from './chunks.js';
import { networkFailure, RETRIES, S3Client, S3Error, type Fields } from './s3-client.js';
import type { S3Settings } from './s3-settings.js';

/** S3 takes parts of at least 5 MiB, and 10,000 of them. */
export const PART_BYTES = 8 * 2 ** 20;

/**
 * An object for each blob, under `<prefix>/<job's folder>/<name>`. Before a multipart upload begins, an empty object
 * `.<name>` is put beside it. That is how an unfinished upload is found: some servers list those only by their exact key.
 */
export class S3Blobs implements Blobs {
  readonly location: string;
  private readonly root: string;
  private readonly client: S3Client;

  constructor(settings: S3Settings) {
    this.root = settings.prefix ? `${settings.prefix}/` : '';
    this.location = `s3://${settings.bucket}/${this.root}`;
    this.client = new S3Client(settings);
  }

  async put(blob: BlobKey, bytes: Bytes): Promise<{ size: number }> {
    const held = await holdIfSmall(bytes, PART_BYTES);
    if (!Buffer.isBuffer(held)) return this.putInParts(blob, held).catch(explain);
    await this.client.call({ method: 'PUT', key: this.keyOf(blob, blob.name), body: held }).catch(explain);
    return { size: held.length };
  }

  async open(blob: BlobKey): Promise<ByteSource | undefined> {
    const key = this.keyOf(blob, blob.name);
    const size = await this.sizeOf(key).catch(explain);
    if (size === undefined) return undefined;
    return { size, stream: (start = 0, end = size) => this.readRange(key, start, Math.min(end, size)) };
  }

  async names(owner: BlobOwner): Promise<string[]> {
    return (await this.objectsOf(owner)).filter((name) => !name.startsWith('.'));
  }

  async deleteAll(owner: BlobOwner): Promise<void> {
    for (const name of await this.objectsOf(owner)) {
      if (name.startsWith('.')) await this.abortUploads(this.keyOf(owner, name.slice(1))).catch(explain);
      await this.client
        .call({ method: 'DELETE', key: this.keyOf(owner, name) })
        .catch(unlessGone)
        .catch(explain);
    }
  }

  async *list(): AsyncGenerator<BlobOwner> {
    for await (const page of this.pages({ prefix: this.root, delimiter: '/' })) {
      for (const folder of page['CommonPrefixes/Prefix'] ?? []) {
        const owner = ownerOf(folder.slice(this.root.length, -1));
        if (owner) yield owner;
      }
    }
  }

  private keyOf(owner: BlobOwner, name: string): string {
    return `${this.root}${folderOf(owner)}/${name}`;
  }

  private async putInParts(blob: BlobKey, bytes: Bytes): Promise<{ size: number }> {
    const key = this.keyOf(blob, blob.name);
    let query: { uploadId: string } | undefined;
    const parts: string[] = [];
    let size = 0;
    try {
      // The upload begins inside the loop, so that any failure also ends the source of the bytes.
      for await (const body of inChunksOf(PART_BYTES, bytes)) {
        query ??= await this.beginUpload(blob);
        const partNumber = String(parts.length + 1);
        const { etag } = await this.client.call({ method: 'PUT', key, query: { ...query, partNumber }, body });
        parts.push(`<Part><PartNumber>${partNumber}</PartNumber><ETag>${etag}</ETag></Part>`);
        size += body.length;
      }
      const body = Buffer.from(`<CompleteMultipartUpload>${parts.join('')}</CompleteMultipartUpload>`);
      await this.client.call({ method: 'POST', key, query, body }).catch(async (error: unknown) => {
        // An earlier attempt may have completed it, and its reply been lost.
        if (!hasCode(error, 'NoSuchUpload') || (await this.sizeOf(key)) !== size) throw error;
      });
      return { size };
    } catch (error) {
      // If this fails too, `deleteAll` takes it later.
      if (query) await this.client.call({ method: 'DELETE', key, query }).catch(() => undefined);
      throw error;
    }
  }

  private async beginUpload(blob: BlobKey): Promise<{ uploadId: string }> {
    await this.client.call({ method: 'PUT', key: this.keyOf(blob, `.${blob.name}`) });
    const key = this.keyOf(blob, blob.name);
    const { fields } = await this.client.call({ method: 'POST', key, query: { uploads: '' } });
    return { uploadId: fields.UploadId?.[0] ?? '' };
  }

  private async abortUploads(key: string): Promise<void> {
    const listed = await this.client.call({ method: 'GET', query: { uploads: '', prefix: key } }).catch(unlessGone);
    for (const [index, uploadId] of (listed?.fields['Upload/UploadId'] ?? []).entries()) {
      const ownKey = listed!.fields['Upload/Key']![index];
      await this.client.call({ method: 'DELETE', key: ownKey, query: { uploadId } }).catch(unlessGone);
    }
  }

  /** Not by HEAD, whose 404 does not say whether the object is missing or the whole bucket. */
  private async sizeOf(key: string): Promise<number | undefined> {
    try {
      const { headers, body } = await this.client.stream({ method: 'GET', key, headers: { range: 'bytes=0-0' } });
      await body.dump();
      return Number(
        String(headers['content-range'] ?? headers['content-length'])
          .split('/')
          .at(-1),
      );
    } catch (error) {
      return hasCode(error, 'InvalidRange') ? 0 : unlessGone(error);
    }
  }

  /** A reply that breaks off is taken up where it stopped. */
  private async *readRange(key: string, start: number, end: number): AsyncGenerator<Uint8Array> {
    for (let position = start, failures = 0; position < end;) {
      const { headers, body } = await this.client
        .stream({ method: 'GET', key, headers: { range: `bytes=${position}-${end - 1}` } })
        .catch((error: unknown) => {
          if (hasCode(error, 'NoSuchKey', 'InvalidRange')) throw fileMissing();
          return explain(error);
        });
      const range = headers['content-range'] ?? `bytes 0-${Number(headers['content-length']) - 1}/`;
      if (!String(range).startsWith(`bytes ${position}-${end - 1}/`)) {
        await body.dump();
        throw fileMissing();
      }
      try {
        for await (const chunk of body as AsyncIterable<Buffer>) {
          position += chunk.length;
          failures = 0;
          yield chunk;
        }
        if (position < end) throw new Error('The reply ended early.');
      } catch (error) {
        if (++failures > RETRIES) explain(networkFailure(error));
      }
    }
  }

  private async objectsOf(owner: BlobOwner): Promise<string[]> {
    const prefix = this.keyOf(owner, '');
    const keys: string[] = [];
    for await (const page of this.pages({ prefix })) keys.push(...(page['Contents/Key'] ?? []));
    return keys.map((key) => key.slice(prefix.length));
  }

  private async *pages(filter: Record<string, string>): AsyncGenerator<Fields> {
    let token: string | undefined;
    do {
      const query = { 'list-type': '2', ...filter, ...(token && { 'continuation-token': token }) };
      const { fields } = await this.client.call({ method: 'GET', query }).catch(explain);
      // Any web server answers 200, and its page must not pass for an empty bucket.
      if (!fields.Name) explain(new S3Error('NotS3', 'the reply is not a listing of a bucket', false));
      yield fields;
      token = fields.IsTruncated?.[0] === 'true' ? fields.NextContinuationToken?.[0] : undefined;
    } while (token);
  }
}

function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof S3Error && codes.includes(error.code);
}

function unlessGone(error: unknown): undefined {
  if (hasCode(error, 'NoSuchKey', 'NoSuchUpload')) return undefined;
  throw error;
}

/** The message reaches callers, so it names no bucket or host. */
function explain(error: unknown): never {
  if (!(error instanceof S3Error)) throw error;
  throw unavailable(`The bucket that holds the gateway's files cannot be used (${error.code}).`, error);
}
