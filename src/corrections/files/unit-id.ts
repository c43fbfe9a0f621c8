import { hash } from 'node:crypto';
import { comparableTarget } from '../matching/fit.js';
import type { TextPair } from '../matching/spelled-out.js';

/**
 * What an exported XLIFF unit was when it left. It travels in the unit's id, the one thing that every tool hands back,
 * so a file can be imported after its job is gone.
 */
export interface Exported {
  digest: string;
  /** Of its correction, or 0 if it had none. */
  version: number;
}

export function writeUnitId(segment: string, { digest, version }: Exported): string {
  return `${segment}-${digest}-v${version}`;
}

export function readUnitId(id: string | undefined): Exported | undefined {
  const [, digest, version] = /\d-([\da-f]{10})-v(\d{1,9})$/.exec(id ?? '') ?? [];
  return digest === undefined ? undefined : { digest, version: Number(version) };
}

/** The same after a tool has renumbered the codes or wrapped the lines. */
export function digestOfTarget(pair: TextPair): string {
  return hash(
    'sha256',
    comparableTarget(pair)
      .replace(/[ \t]+/g, ' ')
      .normalize(),
  ).slice(0, 10);
}
