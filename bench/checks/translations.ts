import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { canonicalLanguage } from '../../src/core/languages.js';
import { escapeText, hasLetters, proseOf } from '../../src/core/marks.js';
import { matchPlaceholders } from '../../src/core/placeholders.js';
import { parsePo } from '../../src/formats/po/po-syntax.js';

/** An English text and what a person made of it, both as marked text. */
export interface Translated {
  text: string;
  translation: string;
}

export interface TranslatedFile {
  path: string;
  to: string;
  pairs: Translated[];
}

type Read = { language: string; pairs: [string, string | undefined][] } | undefined;

/** The translations from English in a folder's DDF `lang/` folders, PO files and ARB files, at any depth. */
export function readTranslations(folder: string): TranslatedFile[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return paths.sort().flatMap((path) => {
    const read = readDdf(path) ?? readPo(path) ?? readArb(path);
    const to = read && canonicalLanguage(read.language);
    if (!read || !to) return [];
    // A job sends each text once.
    const distinct = new Map(read.pairs.flatMap(asMarkedText).map((pair) => [pair.text, pair]));
    return distinct.size > 0 ? [{ path, to, pairs: [...distinct.values()] }] : [];
  });
}

function readDdf(path: string): Read {
  const [, dataset, language, name] = /^(.*)\/lang\/([^/]+)\/(ddf--.*\.csv)$/.exec(path) ?? [];
  if (!dataset || !existsSync(join(dataset, name))) return undefined;
  const rowsOf = (file: string): Record<string, string>[] =>
    parse(readFileSync(file), { columns: true, bom: true, relax_column_count: true });
  const [sources, rows] = [rowsOf(join(dataset, name)), rowsOf(path)];
  const key = name.includes('concepts') ? 'concept' : basename(name, '.csv').split('--').at(-1)!;
  const byKey = new Map(sources.map((row) => [row[key], row]));
  const pairs = rows.flatMap((row) =>
    Object.keys(row)
      .filter((column) => column !== key && row[key])
      .map((column): [string, string] => [byKey.get(row[key])?.[column] ?? '', row[column]]),
  );
  return { language, pairs };
}

/** Plural forms are left out, since they do not answer their sources one to one. */
function readPo(path: string): Read {
  if (!path.endsWith('.po')) return undefined;
  const bytes = readFileSync(path);
  const head = bytes.toString('latin1');
  const language = /"Language: ([\w-]+)\\n/.exec(head)?.[1] ?? /\.([\w-]+)\.po$/.exec(path)?.[1];
  if (!language) return undefined;
  const entries = [...parsePo(new TextDecoder(/charset=([\w-]+)/.exec(head)?.[1]).decode(bytes))];
  const plain = entries.filter(({ plural, fuzzy }) => plural === undefined && !fuzzy);
  return { language, pairs: plain.map(({ msgid, texts }) => [msgid, texts[0]]) };
}

function readArb(path: string): Read {
  const [, stem, language] = /^(.*)_([a-z]{2,3})\.arb$/.exec(path) ?? [];
  if (!stem || language === 'en' || !existsSync(`${stem}_en.arb`)) return undefined;
  const [sources, translations] = [`${stem}_en.arb`, path].map((file) => JSON.parse(readFileSync(file, 'utf8')));
  const keys = Object.keys(sources).filter((key) => !key.startsWith('@') && !/,\s*(plural|select)/.test(sources[key]));
  return { language, pairs: keys.map((key) => [sources[key], translations[key]]) };
}

/** The source's placeholders and tags become marks in both. Any other stays text in the translation, as an engine's would. */
function asMarkedText([source, target]: [string, string | undefined]): Translated[] {
  const kept = matchPlaceholders(source).map(({ raw }) => raw);
  const mark = (text: string) => {
    let marked = text.replace(/<\/?[a-z][^<>]*>/g, '\0').replace(/\s+/g, ' ');
    // Translators number a source's `%s` to change the order.
    if (kept.length > 0) marked = marked.replace(/%\d\$[-\d.l]*[a-z]/g, '\0');
    for (const raw of kept.toSorted((one, other) => other.length - one.length)) marked = marked.replaceAll(raw, '\0');
    let id = 0;
    return escapeText(marked.trim()).replaceAll('\0', () => `<x${++id}/>`);
  };
  const pair = { text: mark(source), translation: mark(target ?? '') };
  return hasLetters(proseOf(pair.text)) && pair.translation !== '' ? [pair] : [];
}
