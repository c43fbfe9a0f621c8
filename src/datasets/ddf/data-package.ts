import { parseTree } from 'jsonc-parser';
import * as z from 'zod';
import { quoted } from '../../core/quoted.js';
import type { DatasetSettings, Resource } from '../dataset.js';
import { fault } from './faults.js';
import { PACKAGE_FILE, pathWithin, readJson, requireUtf8, type Folder } from './folder.js';

/** An id is also the name of a folder. */
export const languageIdSchema = z.string().regex(/^[a-z][\w-]{0,63}$/i, 'expected a language id such as "pt-BR"');

const column = z.string().trim().min(1).max(500);

const packageSchema = z.object({
  language: z.union([z.object({ id: z.string().max(64).optional() }), z.string().max(64)]).nullish(),
  translations: z
    .array(z.object({ id: languageIdSchema, name: z.string().max(200).optional() }))
    .max(1000)
    .nullish(),
  resources: z.array(
    z.object({
      path: z.string(),
      name: z.string().optional(),
      schema: z.object({
        fields: z.array(z.object({ name: column })).default([]),
        primaryKey: z.union([column, z.array(column).min(1).max(100)]),
      }),
    }),
  ),
});

const where = { file: PACKAGE_FILE };

/** With every resource, whether it holds text or not. */
export function readPackage(folder: Folder): DatasetSettings {
  const [{ language, translations, resources }] = readPackageJson(folder);
  const byPath = new Map<string, Resource>();
  for (const { path: given, name, schema } of resources) {
    const path = pathWithin(given, where);
    const key = [...new Set([schema.primaryKey].flat())];
    const earlier = byPath.get(path);
    if (earlier && !sameKey(earlier.key, key))
      throw fault(where, `${quoted(path)} is listed twice, with different keys.`);
    const columns = schema.fields.map((field) => field.name);
    byPath.set(path, { path, name: name ?? path, kind: kindOf(key), key, columns });
  }
  return {
    language: (typeof language === 'string' ? language : language?.id) || null,
    translations: [...new Map(translations?.map((entry) => [entry.id, entry])).values()],
    resources: [...byPath.values()],
  };
}

/** The file with more languages declared. Only `translations` is written anew, so the rest keeps its spelling. */
export function withTranslations(folder: Folder, added: DatasetSettings['translations']): string {
  const { translations } = readPackageJson(folder)[1] as { translations?: unknown[] | null };
  const text = folder
    .get(PACKAGE_FILE)!
    .toString()
    .replace(/^\uFEFF/, '');
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0];
  const lineStart = indent === undefined ? '' : (text.includes('\r\n') ? '\r\n' : '\n') + indent;
  const list = JSON.stringify([...(translations ?? []), ...added], null, indent).replaceAll('\n', lineStart);
  const members = parseTree(text)!.children!;
  const old = members.findLast(({ children }) => children![0]!.value === 'translations')?.children![1];
  const { offset, length } = old ?? members.at(-1)!;
  const start = old
    ? text.slice(0, offset)
    : `${text.slice(0, offset + length)},${lineStart}"translations":${indent ? ' ' : ''}`;
  return start + list + text.slice(offset + length);
}

export function sameKey(one: readonly string[], other: readonly string[]): boolean {
  return one.length === other.length && one.every((name) => other.includes(name));
}

function readPackageJson(folder: Folder): [z.infer<typeof packageSchema>, unknown] {
  const bytes = folder.get(PACKAGE_FILE);
  if (!bytes)
    throw fault(where, `This file was not sent. Name each part of the form by its file's path in the package.`);
  requireUtf8(PACKAGE_FILE, bytes);
  return readJson(where, bytes, packageSchema);
}

/** The key decides the kind; the file's name never does. */
function kindOf(key: string[]): Resource['kind'] {
  if (key.length === 1) return key[0] === 'concept' ? 'concepts' : 'entities';
  return key.includes('synonym') ? 'synonyms' : 'datapoints';
}
