import { groupBy } from '../../core/group-by.js';
import { canonicalLanguage, isSameLanguage, UNDETERMINED } from '../../core/languages.js';
import { decodeDocument } from '../../formats/decode-document.js';
import { SourceFile } from '../../formats/kit/edits/edited-document.js';
import { attributeOf } from '../../formats/kit/tags.js';
import { pairCodes, type Token } from '../../formats/xliff/inline.js';
import { LANGUAGE_ATTRIBUTES, parseXliff, type Entry, type Xliff } from '../../formats/xliff/parse-xliff.js';
import { markedSegmentsOf, progressOf, stateOf } from '../../formats/xliff/progress.js';
import { replyOf, type ThreadReply } from '../../runtime/threads/thread-calls.js';
import type { LanguagePair } from '../languages.js';
import { markPair, type Content } from './inline-codes.js';
import { addTo, faultOfTag, type ImportOptions, type UnitReading } from './reading.js';
import { digestOfTarget, readUnitId } from './unit-id.js';

const APPROVED = /^(?:final|signed-off|reviewed)$/;

/** A unit that a person has dealt with. */
interface Reviewed {
  texts: [source: Content, target: Content][];
  /** The version of the correction that they saw, if that is known. */
  replaces?: number;
  isOnlyApproved?: boolean;
}

export interface XliffTask {
  bytes: Uint8Array;
  options: ImportOptions;
}

/** What a thread does with a large file. */
export default function readOnThread(task: XliffTask): Promise<ThreadReply> {
  return replyOf(() => readXliff(task));
}

/** The units of an XLIFF 1.2 or 2 file, with a correction for each that a person has changed or approved. */
export function readXliff({ bytes, options }: XliffTask): UnitReading[] {
  const file = new SourceFile(decodeDocument(bytes, 'xml', options.charset));
  const { version, scopes } = parseXliff(file);
  const readings: UnitReading[] = [];
  const onlyApproved: UnitReading[] = [];
  for (const { tag, entries } of scopes) {
    const { source, target } = LANGUAGE_ATTRIBUTES[version];
    const languages = languagesOf(attributeOf(tag, source), attributeOf(tag, target), options);
    for (const [unit, own] of groupBy(entries, (entry) => entry.unit)) {
      const reviewed = reviewOf(file.text, version, unit.id, own);
      const line = file.placeAt(own[0]!.tag.start).line;
      const reading: UnitReading = { line, corrections: [], problems: [], isUnreviewed: !reviewed };
      readings.push(reading);
      if (!reviewed) continue;
      if (typeof languages === 'string') {
        reading.problems.push(languages);
        continue;
      }
      // A mere approval never undoes what somebody has written since.
      const replaces = options.overwrite && !reviewed.isOnlyApproved ? undefined : reviewed.replaces;
      for (const texts of reviewed.texts)
        addTo(reading, {
          ...languages,
          ...markPair(file.text, ...texts),
          author: options.author,
          via: 'xliff',
          replaces,
        });
      if (reviewed.isOnlyApproved) onlyApproved.push(reading);
    }
  }
  dropOverruled(readings, onlyApproved);
  return readings;
}

function languagesOf(
  source: string | undefined,
  target: string | undefined,
  options: ImportOptions,
): LanguagePair | string {
  const pair: Partial<LanguagePair> = {};
  for (const [field, tag, role] of [
    ['from', source, 'source'],
    ['to', target, 'target'],
  ] as const) {
    const stated = tag === UNDETERMINED ? undefined : tag;
    const own = stated && canonicalLanguage(stated);
    const given = options[field];
    if (given && own && !isSameLanguage(given, own)) return `Its ${role} is in ${own}, but "${field}" is ${given}.`;
    pair[field] = given ?? own;
    if (!pair[field]) return `${faultOfTag(stated, `Its ${role}`)} Give "${field}".`;
  }
  return pair as LanguagePair;
}

function reviewOf(
  xml: string,
  version: Xliff['version'],
  id: string | undefined,
  entries: Entry[],
): Reviewed | undefined {
  const isApproved = (entry: Entry): boolean => APPROVED.test(stateOf(version, entry) ?? '');
  const exported = readUnitId(id);
  if (!exported) {
    const done = entries.filter((entry) => entry.target && (isApproved(entry) || isByPerson(xml, version, entry)));
    return done.length > 0 ? { texts: done.flatMap(sentencesOf) } : undefined;
  }
  if (entries.every(({ target }) => !target?.tokens.length)) return undefined;
  // A tool may have cut the unit into sentences.
  const texts: [Content, Content] = [
    joined(
      xml,
      entries.map(({ source }) => source.tokens),
    ),
    joined(
      xml,
      entries.map(({ target }) => target?.tokens ?? []),
    ),
  ];
  const pair = markPair(xml, ...texts);
  const isCopy = pair.target === pair.source;
  const isAsExported = digestOfTarget(pair) === exported.digest;
  // Tools fill an empty target with its source.
  const isChanged = !isAsExported && !(isCopy && exported.digest === digestOfTarget({ ...pair, target: '' }));
  if (!isChanged && !entries.every(isApproved)) return undefined;
  return { texts: [texts], replaces: exported.version, isOnlyApproved: !isChanged };
}

/** For a file that was not exported here, which can only be taken at its word. */
function isByPerson(xml: string, version: Xliff['version'], entry: Entry): boolean {
  const origins = [attributeOf(entry.target!.tag, 'state-qualifier'), attributeOf(entry.tag, 'subState')];
  return (
    entry.translate &&
    progressOf(xml, version, entry, false) === 'translated' &&
    attributeOf(entry.tag, 'approved') !== 'no' &&
    !stateOf(version, entry)?.startsWith('needs-') &&
    !origins.some((origin) => /\b(?:mt|machine|fuzzy|suggestion)\b/i.test(origin ?? ''))
  );
}

function sentencesOf({ source, target }: Entry): Reviewed['texts'] {
  const [sources, targets] = [markedSegmentsOf(source.tokens), markedSegmentsOf(target!.tokens)];
  if (sources.size === 0 || targets.size === 0) return [[source.tokens, target!.tokens]];
  return [...sources].flatMap(([mid, { tokens }]): Reviewed['texts'] => {
    const translation = targets.get(mid)?.tokens;
    return translation?.length ? [[tokens, translation]] : [];
  });
}

function joined(xml: string, segments: Token[][]): Content {
  if (segments.length === 1) return segments[0]!;
  pairCodes(segments.flat());
  return segments.flatMap((tokens, index) => {
    const before = segments[index - 1]?.at(-1);
    const isJoined = !before || /[\s。！？]/.test(xml[before.end - 1]!) || /\s/.test(xml[tokens[0]?.start ?? -1] ?? '');
    return isJoined ? tokens : [' ', ...tokens];
  });
}

/** A text that stands twice may be changed in one place and approved with the rest in the other. The change is meant. */
function dropOverruled(readings: readonly UnitReading[], onlyApproved: readonly UnitReading[]): void {
  const keysOf = ({ corrections }: UnitReading): string[] =>
    corrections.map(({ from, to, source }) => `${from} ${to} ${source}`);
  const approved = new Set(onlyApproved);
  const changed = new Set(readings.flatMap((reading) => (approved.has(reading) ? [] : keysOf(reading))));
  for (const reading of onlyApproved) {
    if (keysOf(reading).some((key) => changed.has(key)))
      Object.assign(reading, { corrections: [], isUnreviewed: true });
  }
}
