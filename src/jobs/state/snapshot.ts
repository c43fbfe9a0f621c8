import { isSmall } from '../../runtime/threads/thread-calls.js';
import { JobRecord } from '../model/record.js';
import type { JobSpec } from '../model/spec.js';
import type { SnapshotReply } from './scripts.js';

/** All that Redis has of a small job at one moment. Its assembly then needs no further trip. */
export interface Snapshot {
  record: JobRecord;
  work: Map<string, Buffer>;
  sourceChunk: Buffer | null;
}

export function fitsSnapshot({ sourceCharacters, to }: JobSpec): boolean {
  return isSmall(sourceCharacters * to.length);
}

/** Undefined if the job is gone. */
export function readSnapshot(id: string, [copy, work, sourceChunk]: SnapshotReply): Snapshot | undefined {
  const record = readRecordCopy(id, copy.toString());
  return (
    record && { record, work: new Map(pairsOf(work).map(([field, value]) => [String(field), value])), sourceChunk }
  );
}

/** For a record that a script has written out as JSON. Lua writes an empty list as `{}`. */
export function readRecordCopy(id: string, json: string): JobRecord | undefined {
  return json === '{}' ? undefined : new JobRecord(id, Object.fromEntries(pairsOf(JSON.parse(json) as string[])));
}

/** Redis gives hashes and scored members as one flat list. */
export function pairsOf<Value>(flat: readonly Value[]): [Value, Value][] {
  return Array.from({ length: flat.length / 2 }, (_, index) => [flat[2 * index]!, flat[2 * index + 1]!]);
}
