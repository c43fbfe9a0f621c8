import { GatewayError } from '../core/errors.js';
import type { KeyedEntry, TextOrigin } from '../formats/keyed-file.js';
import type { FileKind } from '../messages/files/locale-file.js';
import type { Message } from '../messages/message.js';

/** What an export left in one entry. The origins file beside a locale file has a line for each. */
export interface OriginRecord {
  origin: TextOrigin;
  /** The fingerprint of the entry. */
  text: string;
  /** That of the source text that it translates, or `OUTDATED`. */
  source: string;
}

export const OUTDATED = 'outdated';

const HEADER = `# Written by "transplice catalog". Commit it with the file that it is named for.
# Each line has a phrase's id, who made its text, and fingerprints of that text and of its source.
`;
const LINE = /^(".*") (person|machine|mixed|fallback) (\w+) (\w+)$/;

export function parseOrigins(text = ''): Map<string, OriginRecord> {
  const records = new Map<string, OriginRecord>();
  for (const [index, line] of text.split('\n').entries()) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    try {
      const [, id, origin, own, source] = LINE.exec(
        line.trim().replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029'),
      )!;
      records.set(JSON.parse(id!) as string, { origin: origin as TextOrigin, text: own!, source: source! });
    } catch {
      const message = `Line ${index + 1} of its origins file is not a record. After a merge, keep the lines of the side whose texts you kept.`;
      throw new GatewayError('malformed_document', message);
    }
  }
  return records;
}

export function writeOrigins(records: ReadonlyMap<string, OriginRecord>): string {
  const lines = [...records.keys()].sort().map((id) => {
    const { origin, text, source } = records.get(id)!;
    return `${JSON.stringify(id)} ${origin} ${text} ${source}\n`;
  });
  return HEADER + lines.join('');
}

/** What a file and its origins say of one of its texts. */
export interface Provenance {
  /** `exported`: an export wrote just this. `edited`: it wrote something else. `unknown`: nothing says. */
  state: 'exported' | 'edited' | 'unknown';
  origin: TextOrigin;
  /** Of the entry. */
  fingerprint: string;
  record: OriginRecord | undefined;
}

export function provenanceOf(
  { mark }: KeyedEntry,
  fingerprint: string,
  record: OriginRecord | undefined,
  kind: FileKind,
): Provenance {
  const found = (state: Provenance['state'], origin: TextOrigin): Provenance => ({
    state,
    origin,
    fingerprint,
    record,
  });
  if (mark?.isSigned && mark.origin !== 'person') return found('exported', mark.origin);
  // Where the file has marks of its own, a reviewer approves a text by taking its mark off.
  if (record?.text === fingerprint)
    return found('exported', (kind === 'po' || kind === 'xliff') && !mark ? 'person' : record.origin);
  return record || mark?.isSigned ? found('edited', 'person') : found('unknown', mark?.origin ?? 'person');
}

/** An export wrote just this text, and no person had a part in it. */
export function isDisposable({ state, origin }: Provenance): boolean {
  return state === 'exported' && (origin === 'machine' || origin === 'fallback');
}

/** What a catalog knows of one phrase's earlier texts in one locale. */
export interface Past {
  /** What imported files last said: the fingerprint of the entry, and that in its record at the time. */
  imported: { text: string; record?: string }[];
  /** `isRecent`: a machine's, or written since the last import, so that only an export can have put it in a file. */
  revisions: (Message & { context?: string; isRecent: boolean })[];
  /** A read-only key may not ask, so the origins file is taken at its word. */
  isHidden?: boolean;
}

/** A person who edits an exported text back to what was once imported has changed the file all the same. */
export function wasImported({ imported }: Pick<Past, 'imported'>, { state, fingerprint, record }: Provenance): boolean {
  return imported.some((said) => said.text === fingerprint && (state === 'exported' || said.record === record?.text));
}
