import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { echo } from '../../support/engine.js';
import { runPipeline } from '../../support/pipeline.js';
import { ENGINES, SETUPS } from './engines.js';
import { cmark, outlineOfHtml, outlineOfMdx } from './readers.js';

const { FORMATS_DIR } = process.env;
const FIXTURES = new URL('../../fixtures/markdown/', import.meta.url);

interface Sample {
  name: string;
  text: string;
}

function fixtures(name: string): Sample[] {
  const text = readFileSync(new URL(name, FIXTURES), 'utf8');
  return [
    { name, text },
    { name: `${name} from Windows`, text: `\uFEFF${text.replaceAll('\n', '\r\n')}` },
  ];
}

function samples(extension: string): Sample[] {
  const folder = join(FORMATS_DIR!, 'markdown');
  const names = readdirSync(folder).filter((name) => name.endsWith(extension));
  return names.map((name) => ({ name, text: readFileSync(join(folder, name), 'utf8') }));
}

function examples(): Sample[] {
  const folder = join(FORMATS_DIR!, 'markdown-spec');
  const all = readdirSync(folder).flatMap((file) =>
    JSON.parse(readFileSync(join(folder, file), 'utf8')).map(({ example, markdown }) => [
      markdown,
      `${file} ${example}`,
    ]),
  );
  return [...new Map<string, string>(all)].map(([text, name]) => ({ name, text }));
}

/** Neither reader knows what sites add, so that is put as they would see it: MkDocs' indented bodies are not code. */
function asPlainMarkdown(text: string): string {
  let indent = 0;
  let fence = '';
  const lines = text.replace(/^---\n[a-z]+: [^]*?\n---\n/, '').split('\n');
  return lines
    .map((line) => {
      const own = line.search(/\S/);
      if (!fence && own >= 0) indent = Math.min(indent, own - (own % 4));
      line = line.slice(Math.min(indent, Math.max(own, 0)));
      const marks = /^\s*(`{3,})/.exec(line)?.[1];
      if (marks && (!fence || marks === fence)) fence = fence ? '' : marks;
      if (fence || !/^ *(?:!!!|\?\?\?\+?|===) [\w"]|^: {3}/.test(line)) return line;
      indent += 4;
      if (line.startsWith(':   !!!')) indent += 4;
      else if (line.startsWith(':')) return `\n${line.slice(4)}`;
      return `\n§ ${/"(.*)"/.exec(line)?.[1] ?? ''}\n`;
    })
    .join('\n')
    .replace(/\{\{[<%].*?[>%]\}\}|^:::\w*|\[![A-Z]+\]| \{#[^}]+\}$|(?<!\\)\{ [.a-z][^}]*\}|:[a-z]+-[a-z\d-]+:/gm, '§');
}

const withoutIds = (text: string) => text.replace(/ \{#[^}]+\}$/gm, '');

const SETS: [string, 'markdown' | 'mdx', () => Sample[]][] = [
  ['a guide', 'markdown', () => fixtures('guide.md')],
  ['a guide in MDX', 'mdx', () => fixtures('guide.mdx')],
];
if (FORMATS_DIR) {
  SETS.push(
    ['real pages', 'markdown', () => samples('.md')],
    ['real pages in MDX', 'mdx', () => samples('.mdx')],
    ['the examples of CommonMark and GFM', 'markdown', examples],
  );
}

/** cmark-gfm takes any text with an `@` for an e-mail address, whatever is escaped. */
const DIFFER_IN_STRUCTURE = ['gfm-0.29.json 630'];
/** It predates today's comments and `textarea` blocks, and sees prose in a wiki link, an address's query and raw text. */
const NOT_PROSE = /^(?:commonmark-0.31.2.json (?:173|627)|gfm-0.29.json (?:598|626|645|646|653))$/;

describe.each(SETS)('%s', (_, format, load) => {
  const outline = (texts: string[]) => {
    const plain = texts.map((text) => asPlainMarkdown(withoutIds(text)));
    return format === 'mdx' ? plain.map(outlineOfMdx) : cmark(plain).map(outlineOfHtml);
  };
  const translateAll = async (engine, reading = {}) => {
    const results: (Sample & { source: number })[] = [];
    for (const [source, { name, text }] of load().entries()) {
      const distinct = new Set<string>();
      for (const setup of SETUPS)
        distinct.add(await runPipeline(text, format, { unchecked: true, ...setup, engine, reading }));
      for (const result of distinct) results.push({ name, source, text: result });
    }
    return results;
  };
  let sources: Sample[];
  let outlines: ReturnType<typeof outline>;
  beforeAll(() => {
    sources = load();
    outlines = outline(sources.map(({ text }) => text));
  });

  test('an echo gives the bytes back', async () => {
    expect((await translateAll(echo)).map(({ text }) => text)).toEqual(sources.map(({ text }) => text));
  });

  test.each(Object.entries(ENGINES))('the structure holds when the engine %s', async (_, engine) => {
    const results = await translateAll(engine);
    const faults = outline(results.map(({ text }) => text)).flatMap(({ structure }, index) => {
      const { source, ...result } = results[index];
      return structure === outlines[source].structure || DIFFER_IN_STRUCTURE.includes(result.name)
        ? []
        : [{ ...result, structure, expected: outlines[source].structure }];
    });
    expect(faults).toEqual([]);
  });

  test('no prose that the reader sees is left untranslated', async () => {
    // What looks like a placeholder, such as a path or an unknown entity, would be kept on purpose.
    const results = await translateAll(ENGINES['upper-cases'], { protectPlaceholders: false });
    const left = outline(results.map(({ text }) => text)).flatMap(({ prose }, index) => {
      const words = prose.join(' ').match(/\p{Changes_When_Uppercased}+/gu);
      return words && !NOT_PROSE.test(results[index].name) ? [`${results[index].name}: ${words.join(' ')}`] : [];
    });
    expect(left).toEqual([]);
  });
});
