import type { IncomingHttpHeaders } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';
import busboy from 'busboy';
import { GatewayError, messageOf } from '../core/errors.js';

export interface FormPart {
  name: string;
  /** Absent for a plain field. */
  filename?: string;
  type: string;
  bytes: Buffer;
}

const MAX_PARTS = 20_000;
const SLICE_BYTES = 4 << 20;

/** The parts of a multipart/form-data body, in order. */
export async function readMultipart(headers: IncomingHttpHeaders, body: Buffer): Promise<FormPart[]> {
  const parts: (Omit<FormPart, 'bytes'> & { chunks: Buffer[] })[] = [];
  try {
    const parser = busboy({
      headers,
      preservePath: true,
      defParamCharset: 'utf8',
      limits: { fieldSize: Infinity, parts: MAX_PARTS },
    });
    const parsed = new Promise<void>((resolve, reject) => {
      parser.on('close', resolve).on('error', reject);
      parser.on('partsLimit', () => reject(new Error(`it has more than ${MAX_PARTS} parts`)));
      parser.on('field', (name, value, { mimeType }) =>
        parts.push({ name, type: mimeType, chunks: [Buffer.from(value)] }),
      );
      parser.on('file', (name, stream, { filename, mimeType }) => {
        const chunks: Buffer[] = [];
        parts.push({ name, filename: filename ?? '', type: mimeType, chunks });
        stream.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
      });
    });
    await Promise.all([parsed, feed(parser, body)]);
  } catch (error) {
    throw new GatewayError('invalid_request', `The body is not valid multipart/form-data: ${messageOf(error)}.`, {
      field: 'body',
    });
  }
  return parts.map(({ chunks, ...part }) => ({ ...part, bytes: Buffer.concat(chunks) }));
}

/** In slices, so that other requests are answered meanwhile. */
async function feed(parser: busboy.Busboy, body: Buffer): Promise<void> {
  for (let start = 0; start < body.length && !parser.destroyed; start += SLICE_BYTES) {
    parser.write(body.subarray(start, start + SLICE_BYTES));
    await nextTurn();
  }
  parser.end();
}
