import type { IncomingHttpHeaders } from 'node:http';
import { pipeline } from 'node:stream/promises';
import busboy from 'busboy';
import type { Bytes } from '../core/byte-source.js';
import { GatewayError, messageOf } from '../core/errors.js';
import { pacedSlices } from '../core/paced.js';

export interface FormPart<Content = Buffer> {
  name: string;
  /** Absent for a plain field. */
  filename?: string;
  type: string;
  bytes: Content;
}

const MAX_PARTS = 20_000;
const SLICE_BYTES = 4 << 20;

/** The parts of a multipart/form-data body, in order. */
export function readMultipart(headers: IncomingHttpHeaders, body: Buffer): Promise<FormPart[]> {
  return streamMultipart(headers, pacedSlices(body, SLICE_BYTES), Infinity, async (part) => ({
    ...part,
    bytes: await join(part.bytes),
  }));
}

/**
 * Hands each part to `take` as it arrives, one at a time, and ends only when the last `take` has. A plain field is
 * held whole, and is cut off after `maxFieldBytes`.
 */
export async function streamMultipart<Taken>(
  headers: IncomingHttpHeaders,
  body: AsyncIterable<Buffer>,
  maxFieldBytes: number,
  take: (part: FormPart<Bytes>) => Promise<Taken>,
): Promise<Taken[]> {
  const taken: Taken[] = [];
  let taking = Promise.resolve();
  let failure: { error: unknown } | undefined;
  try {
    const limits = { fieldSize: maxFieldBytes, parts: MAX_PARTS };
    const parser = busboy({ headers, preservePath: true, defParamCharset: 'utf8', limits });
    const add = (part: FormPart<Bytes>): void => {
      taking = taking.then(async () => {
        try {
          if (!failure) taken.push(await take(part));
        } catch (error) {
          // A broken form breaks its file's stream too, and that is the form's fault.
          failure = { error: error === parser.errored ? invalidForm(error) : error };
          parser.destroy(error as Error);
        }
      });
    };
    parser.on('partsLimit', () => parser.destroy(new Error(`it has more than ${MAX_PARTS} parts`)));
    parser.on('field', (name, value, { mimeType }) => add({ name, type: mimeType, bytes: [Buffer.from(value)] }));
    parser.on('file', (name, stream, { filename, mimeType }) =>
      add({ name, filename: filename ?? '', type: mimeType, bytes: stream.on('error', () => undefined) }),
    );
    await pipeline(body, parser);
  } catch (error) {
    failure ??= { error: invalidForm(error) };
  }
  await taking;
  if (failure) throw failure.error;
  return taken;
}

async function join(bytes: Bytes): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of bytes) chunks.push(chunk);
  return Buffer.concat(chunks);
}

function invalidForm(error: unknown): GatewayError {
  if (error instanceof GatewayError) return error;
  const message = `The body is not valid multipart/form-data: ${messageOf(error)}.`;
  return new GatewayError('invalid_request', message, { field: 'body' });
}
