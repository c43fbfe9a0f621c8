import type { JobRecord } from '../../jobs/index.js';

/** What stands in place of a string's quotes, and how many characters inside each quote go with it. */
export interface Frame {
  before: string;
  after: string;
  trim?: readonly [start: number, end: number];
  /** Changes what is left of the string, which is then held whole. */
  rewrite?: (text: string) => string;
}

/** Rewrites a JSON array of strings as it streams by, so that a result of any size is never parsed or held whole. */
export async function* reframe(
  slices: AsyncIterable<string>,
  frameOf: (index: number) => Frame,
): AsyncGenerator<string> {
  let index = 0;
  let frame: Frame | undefined;
  let unsent = '';
  let toSkip = 0;
  let cutEscape = '';
  let whole = '';

  const trim = (text: string): string => {
    if (!frame) return text;
    const held = unsent + text.slice(toSkip);
    toSkip = Math.max(0, toSkip - text.length);
    const end = Math.max(0, held.length - (frame.trim?.[1] ?? 0));
    unsent = held.slice(end);
    // Half of a surrogate pair cannot be written on its own.
    if (!/[\ud800-\udbff]/.test(held.charAt(end - 1))) return held.slice(0, end);
    unsent = held.slice(end - 1);
    return held.slice(0, end - 1);
  };
  const pass = (text: string): string => {
    if (!frame?.rewrite) return trim(text);
    whole += trim(text);
    return '';
  };

  for await (const next of slices) {
    let slice = cutEscape + next;
    cutEscape = '';
    let written = '';
    let start = 0;
    for (const { 0: token, index: position } of slice.matchAll(/\\[^]?|"/g)) {
      if (token === '\\') [slice, cutEscape] = [slice.slice(0, -1), token];
      if (token !== '"') continue;
      written += pass(slice.slice(start, position));
      start = position + 1;
      if (frame?.rewrite) written += JSON.stringify(frame.rewrite(JSON.parse(`"${whole}"`) as string)).slice(1, -1);
      written += frame ? frame.after : '';
      frame = frame ? undefined : frameOf(index++);
      written += frame ? frame.before : '';
      [unsent, whole, toSkip] = ['', '', frame?.trim?.[0] ?? 0];
    }
    yield written + pass(slice.slice(start));
  }
}

/** Each item's source language. Clients need one even for an item with no letters, which nothing was detected for. */
export function sourceLanguages({ spec, completion }: JobRecord): (item: number) => string {
  const detected = completion?.detectedLanguages ?? [];
  const otherwise = spec.from ?? detected.find((language) => language !== null) ?? spec.to[0]!;
  return (item) => detected[item] ?? otherwise;
}
