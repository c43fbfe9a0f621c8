import { execFileSync, spawnSync } from 'node:child_process';
import { parse as parseCsv } from 'csv-parse/sync';
import { parse as parseJsonc } from 'jsonc-parser';
import type { DocumentOptions } from '../../src/formats/document.js';
import { changeProse, echo, shout } from '../support/engine.js';
import { runPipeline, type PipelineOptions } from '../support/pipeline.js';
import { readDocument } from '../support/read-document.js';

export type DataFormat = 'json' | 'yaml' | 'csv';

const PYTHON = `
import json, sys, yaml
yaml.SafeLoader.add_multi_constructor('', lambda loader, tag, node: {'tag': tag})
print(json.dumps([list(yaml.safe_load_all(text)) for text in json.load(sys.stdin)], default=lambda date: {'date': str(date)}))`;

let python: string | undefined;

/** A package manager installs PyYAML for the system's Python, which one from pyenv or conda may hide. */
function pythonWithYaml() {
  return (python ??= spawnSync('python3', ['-c', 'import yaml']).status === 0 ? 'python3' : '/usr/bin/python3');
}

/** Each text as another program reads it. PyYAML reads YAML 1.1, as Rails does, and is started once for them all. */
export function readIndependently(format: DataFormat, texts: string[], delimiter = ','): unknown[] {
  const bare = texts.map((text) => text.replace(/^\uFEFF/, ''));
  if (format === 'yaml')
    return JSON.parse(
      execFileSync(pythonWithYaml(), ['-c', PYTHON], { input: JSON.stringify(bare), encoding: 'utf8' }),
    );
  if (format === 'csv')
    return bare.map((text) => parseCsv(text, { delimiter, relax_column_count: true, relax_quotes: true }));
  return bare.map((text) => (/^\s*\/\//m.test(text) ? parseJsonc(text) : JSON.parse(text)));
}

/** The value with every string emptied, and keys in their order. */
export function structureOf(value: unknown): string {
  return JSON.stringify(value, (_key, each) => (typeof each === 'string' ? '' : each));
}

export function stringsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsOf) : [];
}

type Engine = NonNullable<PipelineOptions['engine']>;

const PUNCTUATION = `* _ | # : " ' < { \\ , ; } ] & %`;
export const hostile: Engine = (text, request) =>
  changeProse(text, request, (prose) =>
    prose.replace(
      /\p{L}{3,}/u,
      (word) =>
        `- ${word}: ${request.markup ? PUNCTUATION.replace('&', '&amp;').replace('<', '&lt;') : PUNCTUATION} ${word}'`,
    ),
  );
export const reversing: Engine = (text, request) =>
  changeProse(text, request, (prose) => prose.split(' ').reverse().join(' '));

const TINY = { maxTextLength: 60, maxArrayLength: 3 };
export const SETUPS: PipelineOptions[] = [{}, { markup: false }, { limits: TINY }, { limits: TINY, markup: false }];

/**
 * From English into English with the labels left, so that nothing but words may differ: an echo gives the bytes back,
 * and another reader finds the same structure whatever the engine writes. Gives the strings of the shouted result.
 */
export async function checkOnlyWordsChange(source: string, format: DataFormat, filename?: string): Promise<string[]> {
  const results: string[] = [];
  const options = { to: 'de', reading: { filename, updateLang: false } };
  for (const setup of SETUPS) {
    expect(await runPipeline(source, format, { ...setup, ...options, engine: echo })).toBe(source);
    for (const engine of [shout, reversing, hostile])
      results.push(await runPipeline(source, format, { ...setup, ...options, engine }));
  }
  const [before, ...after] = readIndependently(format, [source, ...results]);
  for (const result of after) expect(structureOf(result)).toBe(structureOf(before));
  return stringsOf(after[0]);
}

export function translateData(
  source: string,
  format: DataFormat,
  options: DocumentOptions = {},
  to = 'de',
  engine = (segment: string) => shout(segment, { markup: true }),
): string {
  const whole = readDocument(source, format, options);
  const document = whole.forTarget?.(to) ?? whole;
  return [...document.assemble(document.segments.map(engine), to)].join('');
}

/** Translates `expected` from a source in which its «words» are not in capitals, and checks that no others changed. */
export function expectTranslated(marked: string, format: DataFormat, options: DocumentOptions = {}): void {
  const source = marked.replace(/[«»]/g, '');
  expect(translateData(source, format, options)).toBe(marked.replace(/«([^]*?)»/g, (_, words) => words.toUpperCase()));
}
