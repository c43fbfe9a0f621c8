import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FormatId } from '../../src/formats/registry.js';

export interface CorpusFile {
  /** Unique, for a test's title. */
  name: string;
  format: FormatId;
  read(): string;
}

const folder = process.env.CORPUS_DIR;

/** The real documents in the `text`, `html` and `xml` folders of `CORPUS_DIR`. XHTML is listed under both formats. */
function corpusFiles(): CorpusFile[] {
  if (!folder) return [];
  return (['text', 'html', 'xml'] as const).flatMap((kind) =>
    readdirSync(join(folder, kind)).flatMap((file) =>
      (file.endsWith('.xhtml') ? (['html', 'xml'] as const) : [kind]).map((format) => ({
        name: `${file} as ${format}`,
        format,
        read: () => readFileSync(join(folder, kind, file), 'utf8'),
      })),
    ),
  );
}

/** One test for each file of the corpus, or one skipped test without `CORPUS_DIR`. */
export function testCorpus(
  title: string,
  check: (file: CorpusFile) => void | Promise<void>,
  wanted: (file: CorpusFile) => boolean = () => true,
): void {
  if (!folder) test.skip(`${title} (set CORPUS_DIR to run)`, () => {});
  for (const file of corpusFiles().filter(wanted)) test(`${title}: ${file.name}`, async () => check(file));
}
