import { jsonValues } from './json-values.js';
import { fileError, quoted } from './locale-file.js';

const VALUES_PER_STEP = 500;
const MAX_TEXTS = 500_000;
/** Each id repeats the keys around it, so ids can come to far more than their file. */
const MAX_ID_GROWTH = 20;
const FREE_ID_LENGTH = 1_000_000;
const MAX_ID_TOTAL = 100_000_000;

export interface JsonText {
  text: string;
  context?: string;
  line: number;
}

/**
 * A JSON file's texts, by their dotted paths. `JSON.parse` would hide a repeated key, and knows no lines. It yields
 * wherever the caller may take a break.
 */
export function* readJson(content: string): Generator<void, Map<string, JsonText>> {
  const texts = new Map<string, JsonText>();
  /** What `formatjs extract` writes beside each `defaultMessage`. */
  const described = new Set<string>();
  let other: { key: string; line: number; value: unknown } | undefined;
  let idLengthLeft = Math.min(MAX_ID_TOTAL, FREE_ID_LENGTH + MAX_ID_GROWTH * content.length);
  let count = 0;
  for (const { path, value, line } of jsonValues(content)) {
    if (++count % VALUES_PER_STEP === 0) yield;
    if (path.length === 0) continue;
    if (path.length === 2 && path[1] === 'defaultMessage') described.add(String(path[0]));
    const key = path.join('.');
    idLengthLeft -= key.length;
    if (idLengthLeft < 0)
      throw fileError(line, 'the ids, with the keys around them, are too long. Shorten the outer keys');
    if (typeof value !== 'string' && value !== null) {
      other ??= { key, line, value };
      continue;
    }
    if (texts.size === MAX_TEXTS)
      throw fileError(line, `the file has more than ${MAX_TEXTS} texts. Split it into several catalogs`);
    const earlier = texts.get(key);
    if (earlier && earlier.text !== value)
      throw fileError(line, `${quoted(key)} has another text on line ${earlier.line}`);
    texts.set(key, { text: value ?? '', line });
  }

  const isExtracted = described.size > 0 && [...texts.keys()].every((key) => described.has(key.replace(/\.\w+$/, '')));
  if (isExtracted) {
    return new Map(
      [...described].map((id) => [
        id,
        { line: 1, text: '', ...texts.get(`${id}.defaultMessage`), context: texts.get(`${id}.description`)?.text },
      ]),
    );
  }
  if (other)
    throw fileError(other.line, `${quoted(other.key)} is a ${typeof other.value}. Put it in quotes to make it a text`);
  return texts;
}
