import { printParseErrorCode, visit, type JSONPath } from 'jsonc-parser';
import { fileError, quoted } from './locale-file.js';

const MAX_DEPTH = 32;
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

/** A JSON file's texts, by their dotted paths. `JSON.parse` would hide a repeated key, and knows no lines. */
export function readJson(content: string): Map<string, JsonText> {
  const texts = new Map<string, JsonText>();
  /** What `formatjs extract` writes beside each `defaultMessage`. */
  const described = new Set<string>();
  let other: { key: string; line: number; value: unknown } | undefined;
  let idLengthLeft = Math.min(MAX_ID_TOTAL, FREE_ID_LENGTH + MAX_ID_GROWTH * content.length);
  const enter = (line: number, path: JSONPath, isObject: boolean): void => {
    if (path.length === 0 && !isObject) throw fileError(line + 1, 'expected an object of texts, as {"id": "text"}');
    if (path.length > MAX_DEPTH) throw fileError(line + 1, `the file nests more than ${MAX_DEPTH} deep`);
  };
  visit(
    content,
    {
      onObjectBegin: (_offset, _length, line, _column, path) => enter(line, path(), true),
      onArrayBegin: (_offset, _length, line, _column, path) => enter(line, path(), false),
      onLiteralValue(value: unknown, _offset, _length, lineIndex, _column, pathOf) {
        const [path, line] = [pathOf(), lineIndex + 1];
        enter(lineIndex, path, false);
        if (path.length === 2 && path[1] === 'defaultMessage') described.add(String(path[0]));
        const key = path.join('.');
        idLengthLeft -= key.length;
        if (idLengthLeft < 0)
          throw fileError(line, 'the ids, with the keys around them, are too long. Shorten the outer keys');
        if (typeof value !== 'string' && value !== null) return void (other ??= { key, line, value });
        if (texts.size === MAX_TEXTS)
          throw fileError(line, `the file has more than ${MAX_TEXTS} texts. Split it into several catalogs`);
        const earlier = texts.get(key);
        if (earlier && earlier.text !== value)
          throw fileError(line, `${quoted(key)} has another text on line ${earlier.line}`);
        texts.set(key, { text: value ?? '', line });
      },
      onError(code, _offset, _length, line) {
        const fault = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        throw fileError(line + 1, `this is not valid JSON (${fault.toLowerCase()})`);
      },
    },
    { allowTrailingComma: true },
  );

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
