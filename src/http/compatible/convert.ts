import { Piscina } from 'piscina';
import { bytesOfSubmission } from '../../jobs/index.js';
import { movable, replyOf } from '../../runtime/threads/thread-calls.js';
import { convertDeeplText } from './deepl/requests.js';
import { convertIntento } from './intento/requests.js';
import type { Converted, VendorRequest } from './vendor-request.js';

export const CONVERTERS = { intento: convertIntento, deeplText: convertDeeplText };

export type Converter = keyof typeof CONVERTERS;
export type ConvertedBy<Name extends Converter> = Awaited<ReturnType<(typeof CONVERTERS)[Name]>>;

/** What a thread does with a large request. The job's bytes move back instead of being copied. */
export default async function convert({
  name,
  request,
}: {
  name: Converter;
  request: VendorRequest;
}): Promise<unknown> {
  const reply = await replyOf(() => CONVERTERS[name](request));
  if (!('output' in reply)) return reply;
  const moved = movable(bytesOfSubmission((reply.output as Converted).content));
  return Piscina.move({ [Piscina.transferableSymbol]: moved, [Piscina.valueSymbol]: reply } as never);
}
