import { buffer } from 'node:stream/consumers';
import { CLEAR_LINE, printable } from '../terminal.js';
import type { Document, Order } from './find-documents.js';

/** Where a run's translations go. */
export interface Output {
  /** Gives false if a person's file was in the way. */
  write(document: Document, language: string, translation: AsyncIterable<Uint8Array>): Promise<boolean>;
  /** Learns of a document that is to be skipped. Gives false if it must count as failed instead. */
  passOver?(order: Order): Promise<boolean>;
}

/** A file or a pipe gets the exact bytes. */
export const standardOutput: Output = {
  async write(_document, _language, translation) {
    const write = (content: Uint8Array | string): Promise<unknown> =>
      new Promise((resolve) => process.stdout.write(content, resolve));
    if (process.stdout.isTTY) {
      await write(CLEAR_LINE + printable(new TextDecoder().decode(await buffer(translation))).replace(/\n?$/, '\n'));
    } else {
      for await (const chunk of translation) await write(chunk);
    }
    return true;
  },
};
