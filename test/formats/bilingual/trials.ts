import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { decodeDocument } from '../../../src/formats/decode-document.js';
import type { TextFormat } from '../../../src/formats/format.js';
import { formatByExtension, type FormatId } from '../../../src/formats/registry.js';
import { changeProse, echo, shout } from '../../support/engine.js';
import { type PipelineOptions, runPipeline } from '../../support/pipeline.js';
import { readDocument } from '../../support/read-document.js';
import { type Engine, shout as shoutSegment } from '../engines.js';

const FIXTURES = join(import.meta.dirname, '../../fixtures/bilingual');

export const fixture = (name: string) => readFileSync(join(FIXTURES, name), 'utf8');

/** Our own files of some formats, and the real ones in a folder of `FORMATS_DIR`. */
export function samples(folder: string, formats: FormatId[]) {
  const folders = [FIXTURES, join(process.env.FORMATS_DIR ?? FIXTURES, folder)].filter((each) => existsSync(each));
  return folders.flatMap((each) =>
    readdirSync(each).flatMap((name) => {
      const format = formatByExtension(extname(name)) as TextFormat<FormatId>;
      if (!formats.includes(format.id)) return [];
      return { name, format: format.id, source: decodeDocument(readFileSync(join(each, name)), format.decoding) };
    }),
  );
}

const PUNCTUATION = String.raw`* _ | # : " ' < { \ % --> ]]> &`;

const ENGINES = {
  echoes: echo,
  shouts: shout,
  // It moves whatever it finds between two tags of pairs, even marks that must keep their order.
  reorders: (text, request) =>
    shout(text, request)
      .split(/(<\/?[gc]\d+>|\n+)/)
      .map((part, index) => (index % 2 ? part : ` ${part.trim().split(/ +/).reverse().join(' ')} `))
      .join(''),
  punctuates: (text, request) => {
    const added = request.markup
      ? PUNCTUATION.replace('&', '&amp;').replace('<', '&lt;').replaceAll('>', '&gt;')
      : PUNCTUATION;
    return changeProse(text, request, (prose) => prose.toUpperCase().replace(/\p{L}(?= |$)/mu, `$& ${added} X`));
  },
} satisfies Record<string, PipelineOptions['engine']>;

const TINY = { maxArrayLength: 3, maxItemLength: 60, maxTotalLength: 120 };

/** The results of each engine, at generous and tiny limits, with and without markup. */
export async function trials(source: string, format: FormatId, to: string) {
  const results = [];
  for (const [does, engine] of Object.entries(ENGINES)) {
    for (const setup of [{}, { markup: false }, { limits: TINY }, { limits: TINY, markup: false }])
      results.push({ does, result: await runPipeline(source, format, { ...setup, engine, to }) });
  }
  // Many are equal, and each costs a run of another program.
  return [...new Map(results.map((each) => [each.does + each.result, each])).values()];
}

export function readFor(source: string, format: FormatId, target: string) {
  const document = readDocument(source, format, { from: 'en' });
  return document.forTarget?.(target) ?? document;
}

export function fill(source: string, format: FormatId, target: string, engine: Engine = shoutSegment) {
  const document = readFor(source, format, target);
  return [...document.assemble(document.segments.map(engine), target)].join('');
}

/** An engine that knows these segments, and gives others back. */
export const knowing =
  (translations: Record<string, string>): Engine =>
  (segment) =>
    translations[segment] ?? segment;

export const refusal = (code: string, message: RegExp, details = {}) =>
  expect.objectContaining({ code, message: expect.stringMatching(message), details: expect.objectContaining(details) });

/** Two words in lower case in a row, which no engine here gives back. */
export const UNTRANSLATED = /(?<![\w%$-])[a-z]{2,} [a-z]{2,}(?![\w=])/;
