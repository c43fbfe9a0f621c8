import { once } from 'node:events';
import type { Response } from 'express';
import type { JobResult } from '../jobs/index.js';

const BUFFERED_LENGTH = 64 * 1024;

/** Sends a body of any size without holding it all. A small one goes in a single write, with its length. */
export async function sendSlices(response: Response, slices: AsyncIterable<string>): Promise<void> {
  let buffered = '';
  for await (const slice of slices) {
    buffered += slice;
    if (buffered.length < BUFFERED_LENGTH) continue;
    if (response.destroyed) return;
    if (!response.write(buffered)) await drained(response);
    buffered = '';
  }
  response.end(buffered);
}

/** Its length goes first, so that a download that breaks off cannot pass for a whole one. */
export async function sendResult(response: Response, { size, bytes }: JobResult): Promise<void> {
  response.setHeader('Content-Length', size);
  if (response.req.method === 'HEAD') return void response.end();
  for await (const chunk of bytes) {
    if (response.destroyed) return;
    if (!response.write(chunk)) await drained(response);
  }
  response.end();
}

async function drained(response: Response): Promise<void> {
  const settled = new AbortController();
  await Promise.race(['drain', 'close'].map((event) => once(response, event, settled))).finally(() => settled.abort());
}
