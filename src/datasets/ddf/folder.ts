import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import type * as z from 'zod';
import { messageOf } from '../../core/errors.js';
import { upToFirstFault } from '../../core/first-fault.js';
import { quoted } from '../../core/quoted.js';
import { describeFault } from '../../core/validate.js';
import { hasTooManyValues } from '../../formats/parse-json.js';
import { fault, type Position } from './faults.js';

export const PACKAGE_FILE = 'datapackage.json';
const MAX_JSON_BYTES = 32 << 20;
const MAX_PATH_LENGTH = 1000;

/** The uploaded files of a data package, by their paths in it. */
export type Folder = ReadonlyMap<string, Buffer>;

export function translationPath(language: string, path: string): string {
  return `lang/${language}/${path}`;
}

/** One spelling of a path. One that could lead out of the folder, on any system, is refused. */
export function pathWithin(path: string, where: Position): string {
  const normal = posix.normalize(path.replaceAll('\\', '/'));
  if (path.length > MAX_PATH_LENGTH || /^(\/|\.\.?(\/|$)|[a-z]+:)|\p{Cc}/iu.test(normal) || !path.isWellFormed()) {
    throw fault(
      where,
      `The path ${quoted(path)} leaves the folder or names no file. Give one relative to ${PACKAGE_FILE}.`,
    );
  }
  return normal;
}

/** Each line's bytes, with its number. */
export function* linesOf(bytes: Buffer): Generator<[number, Buffer]> {
  for (let start = 0, line = 1; start < bytes.length; line++) {
    const end = bytes.indexOf('\n', start) + 1 || bytes.length;
    yield [line, bytes.subarray(start, end)];
    start = end;
  }
}

export function requireUtf8(file: string, bytes: Buffer): void {
  // UTF-16 can pass for UTF-8, with a NUL beside every letter.
  const isText = (part: Buffer): boolean => isUtf8(part) && !part.includes(0);
  if (isText(bytes)) return;
  for (const [line, part] of linesOf(bytes)) {
    if (isText(part)) continue;
    const cause = part.includes(0) ? 'This holds a NUL character, as UTF-16 does' : 'This is not UTF-8 text';
    throw fault({ file, line }, `${cause}. Save the file as UTF-8 ("CSV UTF-8" in Excel).`);
  }
}

/** Also gives the JSON as it is, with what the schema leaves out. */
export function readJson<Value>(where: Position, bytes: Buffer, schema: z.ZodType<Value>): [Value, unknown] {
  if (bytes.length > MAX_JSON_BYTES) throw fault(where, `This JSON is larger than ${MAX_JSON_BYTES >> 20} MB.`);
  const text = new TextDecoder().decode(bytes);
  if (hasTooManyValues(text)) throw fault(where, 'This JSON has too many values.');
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1];
    const line = where.line ?? (position ? text.slice(0, Number(position)).split('\n').length : undefined);
    throw fault({ ...where, line }, `This is not valid JSON: ${messageOf(error)}.`);
  }
  const result = schema.safeParse(upToFirstFault(schema, json), { reportInput: true });
  if (result.success) return [result.data, json];
  throw fault(where, describeFault(result.error, schema, 'field').message.replace(/^The body/, 'The JSON'));
}
