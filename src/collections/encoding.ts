import { SOURCE, type Address, type Cell, type Place, type Revision } from './cell.js';

// A locale is one sorted set whose members are revisions: `unit NUL field NUL version flag hash value`.
// Byte order therefore keeps a unit's cells together, and each cell's revisions in order of time.
// A doubtful cell's value starts with its doubts, between commas, and a space.

const VERSION_DIGITS = 10;
const HASH_LENGTH = 22;
const FLAGS = { removed: '-', person: 'p', machine: 'm', doubtful: 'd', translatable: 't' };
/** Sorts after every flag. */
export const AFTER_FLAGS = '~';

/** Frees NUL to separate names, and keeps their order. */
export function escapeName(name: string): string {
  return name.replaceAll('\x01', '\x01\x02').replaceAll('\0', '\x01\x01');
}

function unescapeName(name: string): string {
  return name.includes('\x01') ? name.replaceAll('\x01\x01', '\0').replaceAll('\x01\x02', '\x01') : name;
}

export function encodePlace({ unit, field }: Place): string {
  return `${escapeName(unit)}\0${escapeName(field)}\0`;
}

export function encodeAddress(address: Address): string {
  return `${escapeName(address.locale)}\0${encodePlace(address)}`;
}

export function decodeAddress(encoded: string): Address {
  const [locale, unit, field] = encoded.split('\0', 3).map(unescapeName) as [string, string, string];
  return { locale, unit, field };
}

export function encodeVersion(version: number): string {
  return String(version).padStart(VERSION_DIGITS, '0');
}

export function encodeRevision(place: Place, { version, cell }: Revision): string {
  const start = encodePlace(place) + encodeVersion(version);
  if (!cell) return start + FLAGS.removed;
  if (cell.doubts) return `${start}${FLAGS.doubtful}${cell.sourceHash}${cell.doubts.join()} ${cell.value}`;
  return start + FLAGS[cell.translatable ? 'translatable' : cell.origin] + cell.sourceHash + cell.value;
}

/** `place` is still encoded. */
export function decodeRevision(member: string, locale: string): Revision & { place: string } {
  const unitEnd = member.indexOf('\0');
  const placeEnd = member.indexOf('\0', unitEnd + 1) + 1;
  const flagAt = placeEnd + VERSION_DIGITS;
  const place = member.slice(0, placeEnd);
  const version = Number(member.slice(placeEnd, flagAt));
  const flag = member[flagAt];
  if (flag === FLAGS.removed) return { place, version };
  const cell: Cell = {
    unit: unescapeName(member.slice(0, unitEnd)),
    field: unescapeName(member.slice(unitEnd + 1, placeEnd - 1)),
    locale,
    value: member.slice(flagAt + 1 + HASH_LENGTH),
    origin: flag === FLAGS.machine || flag === FLAGS.doubtful ? 'machine' : 'person',
    sourceHash: member.slice(flagAt + 1, flagAt + 1 + HASH_LENGTH),
    translatable: flag === FLAGS.translatable,
    version,
  };
  if (flag === FLAGS.doubtful) {
    const end = cell.value.indexOf(' ');
    [cell.doubts, cell.value] = [cell.value.slice(0, end).split(','), cell.value.slice(end + 1)];
  }
  return { place, version, cell };
}

/** A line of the log, which lists the cells that each version touched. */
export interface Touch extends Address {
  removed: boolean;
}

export function encodeTouch(touch: Touch): string {
  return (touch.removed ? '-' : '+') + encodeAddress(touch);
}

export function decodeTouch(line: string): Touch {
  return { ...decodeAddress(line.slice(1)), removed: line[0] === '-' };
}

export function sourceOf({ unit, field }: Place): Address {
  return { unit, field, locale: SOURCE };
}
