import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TranspliceClient } from '../../src/client/index.js';
import { sourceOfBytes } from '../../src/core/byte-source.js';
import { STYLES } from '../../test/formats/docx/setup.js';
import { shout, startEngine } from '../../test/support/engine.js';
import { startGateway } from '../../test/support/gateway.js';
import { paragraph, run, seenInWord, wordFile, xml } from '../../test/support/word.js';
import type { Writer } from '../documents.js';
import { row, sum } from '../figures.js';
import { built } from '../rig.js';
import { medianTime, type OwnBench } from './harness.js';

const LANGUAGE = '<w:lang w:val="en-US"/>';
/** The steps of `apertium -f docx`, without the translation between them. */
const APERTIUM_FILTERS = String.raw`set -eo pipefail; unzip -q -o -d parts in.docx
find "$PWD/parts" -name '*.xml' | grep -Eiv '(settings|theme|styles|font|rels|docProps|Content_Types)' |
  apertium-adapt-docx -n | apertium-deswxml | apertium-rewxml |
  awk '{ split($0, quoted, "\""); print substr($0, index($0, "/>") + 3) > quoted[2] }'
cd parts; zip -q -r - . > ../out.docx`;

/** About 450 words. As in real files, a paragraph has three runs or so, and most of their boundaries change nothing. */
function page({ phrase, below }: Writer): string {
  const plain = (text: string) => run(text, LANGUAGE).replace('<w:r>', `<w:r w:rsidR="00${100_000 + below(899_999)}">`);
  const prose = (index: number) =>
    paragraph(
      '<w:pPr><w:spacing w:after="120"/><w:jc w:val="both"/></w:pPr>',
      plain(`The ${phrase(12, 20)}. The ${phrase(4, 8)} `),
      index % 3 === 0
        ? run(phrase(1, 4), `<w:b/>${LANGUAGE}`)
        : `<w:proofErr w:type="gramStart"/>${plain(phrase(1, 4))}`,
      plain(` ${phrase(4, 8)}. The ${phrase(8, 16)}.`),
    );
  const row = () => `<w:tr>${[1, 2, 3].map(() => `<w:tc>${paragraph(plain(phrase(2, 5)))}</w:tc>`).join('')}</w:tr>`;
  const heading = paragraph('<w:pPr><w:pStyle w:val="Titel1"/></w:pPr>', plain(phrase(3, 7)));
  return `${heading}${Array.from({ length: 9 }, (_, index) => prose(index)).join('')}<w:tbl><w:tblPr/>${row()}${row()}</w:tbl>`;
}

function documentOf(writer: Writer, pages: number): Buffer {
  return wordFile(Array.from({ length: pages }, () => page(writer)).join(''), { styles: xml('w:styles', STYLES) });
}

/** From bytes to bytes, with every segment changed. */
async function ourTime(file: Buffer): Promise<number> {
  const { read } = await built('formats/docx/reader');
  const open = () => read(sourceOfBytes(file), { from: 'en' });
  const translations = (await open()).segments.map((text: string) => shout(text, { markup: true }));
  const translate = async () => {
    const pieces = [];
    for await (const piece of (await open()).assemble(translations, 'es')) pieces.push(piece);
  };
  // The first rounds are spent compiling, which is start-up too.
  await medianTime(translate);
  return medianTime(translate);
}

function apertiumTime(file: Buffer): Promise<number> {
  return medianTime(() => {
    const cwd = mkdtempSync(join(tmpdir(), 'format-bench-'));
    try {
      writeFileSync(join(cwd, 'in.docx'), file);
      execFileSync('bash', ['-c', APERTIUM_FILTERS], { cwd, stdio: 'pipe' });
    } finally {
      rmSync(cwd, { recursive: true });
    }
  });
}

async function charactersSent(document: Buffer): Promise<number> {
  const engine = await startEngine({ record: false });
  let gateway;
  try {
    gateway = await startGateway({ config: { providers: { engine: engine.provider() } } });
    const { jobs } = new TranspliceClient({ url: gateway.url });
    return (await jobs.run({ document, filename: 'report.docx', from: 'en', to: 'es' })).usage.sentCharacters;
  } finally {
    await gateway?.stop();
    await engine.close();
  }
}

export default [
  {
    format: 'docx',
    async measure(writer) {
      const file = documentOf(writer, 300);
      const texts = new Set([...seenInWord(file).values()].flatMap((seen) => seen.texts));
      const distinct = sum([...texts].map((text) => [...text].length));
      const time = await ourTime(file);
      // Our time has no start-up in it, so Apertium's time for one page is taken off its own.
      const theirs = (await apertiumTime(file)) - (await apertiumTime(documentOf(writer, 1)));
      return [
        row(
          'Characters sent for 300 pages of Word, against their distinct text',
          'count',
          await charactersSent(file),
          distinct,
          { atMost: 1.1 },
        ),
        row("Read and write 300 pages of Word, against Apertium's filters", 'ms', time, theirs, { atMost: 0.5 }),
      ];
    },
  },
] satisfies OwnBench[];
