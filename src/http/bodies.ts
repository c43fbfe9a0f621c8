import { parse as parseContentType } from 'content-type';
import type { Request, Response } from 'express';
import { GatewayError } from '../core/errors.js';
import { parseJson } from '../formats/parse-json.js';
import { UploadClaim, UploadRoom } from './upload-room.js';

export interface BodySettings {
  maxBodyBytes: number;
  /** For a file in a binary format, unless it would be kept in Redis. */
  maxBinaryBytes: number;
  /** All bodies that one process holds at a time. */
  maxUploadBytes: number;
}

/** Bodies this small are not counted, so that a few large uploads never shut out everyone else. */
const UNCOUNTED_BYTES = 64 * 1024;
/** For JSON that is parsed on the thread that answers HTTP. */
const MAX_JSON_BYTES = 16 * 1024 * 1024;

export function contentTypeOf(request: Request): { type: string; charset?: string } {
  const { type, parameters } = parseContentType(request.headers['content-type'] ?? '');
  return { type: type.toLowerCase(), charset: parameters.charset };
}

/** A body as it arrives. */
export interface Body {
  chunks: AsyncIterable<Buffer>;
  declaredBytes?: number;
  /** Lowers the limit, once it is known what the body holds. Throws if the body is, or is declared to be, past it. */
  limitTo(maxBytes: number): void;
}

/** Reads request bodies, within the limit for one and the limit for all that are in progress. */
export class Bodies {
  private readonly room: UploadRoom;

  constructor(
    private readonly settings: BodySettings,
    private readonly keepsFiles: boolean,
    hasSeveralTenants: () => boolean,
  ) {
    this.room = new UploadRoom(settings.maxUploadBytes, hasSeveralTenants);
  }

  limitFor(isBinary: boolean): number {
    const { maxBodyBytes, maxBinaryBytes } = this.settings;
    if (!isBinary) return maxBodyBytes;
    return this.keepsFiles ? maxBinaryBytes : Math.min(maxBinaryBytes, maxBodyBytes);
  }

  /** Gives `use` the whole body, which counts as in progress until `use` has ended. */
  with<Result>(
    request: Request,
    response: Response,
    use: (bytes: Buffer) => Result | Promise<Result>,
    maxBytes = Infinity,
  ): Promise<Result> {
    const limit = Math.min(maxBytes, this.settings.maxBodyBytes);
    return this.streamed(request, response, limit, async (body) => use(await readWhole(body)));
  }

  /** As `with`, for a body that is not to be held. */
  async streamed<Result>(
    request: Request,
    response: Response,
    limit: number,
    use: (body: Body) => Promise<Result>,
  ): Promise<Result> {
    let knownBytes = 0;
    const claim = new UploadClaim(response.locals.tenant as string);
    const reserve = (length: number): void => {
      knownBytes = Math.max(knownBytes, length);
      if (knownBytes > limit) throw tooLarge(limit);
      // Of a larger file only the text is ever held.
      const bytes = Math.min(length, this.settings.maxBodyBytes);
      if (bytes > Math.max(claim.bytes, UNCOUNTED_BYTES)) this.room.reserve(claim, bytes);
    };
    const limitTo = (maxBytes: number): void => {
      limit = Math.min(limit, maxBytes);
      reserve(0);
    };
    try {
      return await use({ ...open(request, response, claim, reserve), limitTo });
    } finally {
      this.room.release(claim);
    }
  }

  /** Whatever the content type says: `curl -d` calls everything a form. */
  json(request: Request, response: Response): Promise<unknown> {
    const parse = (bytes: Buffer): unknown =>
      bytes.length === 0 ? {} : parseJson(bytes, contentTypeOf(request).charset);
    return this.with(request, response, parse, MAX_JSON_BYTES);
  }
}

function open(
  request: Request,
  response: Response,
  claim: UploadClaim,
  reserve: (bytes: number) => void,
): Omit<Body, 'limitTo'> {
  if ((request.headers['content-encoding'] ?? 'identity') !== 'identity') {
    throw new GatewayError('unsupported_media_type', 'Send the body uncompressed, without Content-Encoding.', {
      field: 'Content-Encoding',
    });
  }
  const declared = request.headers['content-length'];
  reserve(Number(declared ?? 0));
  // Only now, so that a client that asks first never sends a body that will be refused.
  if (request.headers.expect) response.writeContinue();

  async function* chunks(): AsyncGenerator<Buffer> {
    let length = 0;
    const arriving = request.iterator({ destroyOnReturn: false }) as AsyncIterableIterator<Buffer>;
    for await (const chunk of Number(declared) <= UNCOUNTED_BYTES ? arriving : claim.watch(arriving)) {
      reserve((length += chunk.length));
      yield chunk;
    }
  }
  return { chunks: chunks(), declaredBytes: declared === undefined ? undefined : Number(declared) };
}

async function readWhole(body: Body): Promise<Buffer> {
  // Joining 100 MB at the end would hold up the event loop and double the memory.
  const whole = body.declaredBytes === undefined ? undefined : Buffer.allocUnsafe(body.declaredBytes);
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of body.chunks) {
    if (whole) chunk.copy(whole, length);
    else chunks.push(chunk);
    length += chunk.length;
  }
  return whole?.subarray(0, length) ?? Buffer.concat(chunks);
}

function tooLarge(limit: number): GatewayError {
  const size = limit % 2 ** 20 === 0 ? `${limit / 2 ** 20} MB` : `${limit} bytes`;
  return new GatewayError('body_too_large', `The body is larger than ${size}. Send it as several smaller requests.`, {
    field: 'body',
  });
}
