import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { echo } from '../support/engine.js';
import { runPipeline } from '../support/pipeline.js';
import { checkOnlyWordsChange, type DataFormat } from './data-oracles.js';

const folder = process.env.FORMATS_DIR;
const FORMATS: Record<string, DataFormat> = { json: 'json', arb: 'json', yaml: 'yaml', csv: 'csv' };
/** Larger files take seconds at tiny limits, so they go through once. */
const MAX_LENGTH_FOR_ALL_ENGINES = 10_000;
/** These hold code, which has lower-case words by right. */
const WITH_CODE = ['block-scalars.yml', 'data.json'];

if (!folder) test.skip('real data files (set FORMATS_DIR to run)', () => {});
for (const [kind, format] of folder ? Object.entries(FORMATS) : []) {
  test.each(readdirSync(join(folder!, kind)))(
    `only the words of ${kind}/%s change, and all of them do`,
    async (filename) => {
      const source = readFileSync(join(folder!, kind, filename), 'utf8');
      const reading = { filename, updateLang: false };
      if (source.length > MAX_LENGTH_FOR_ALL_ENGINES) {
        expect(await runPipeline(source, format, { to: 'de', reading, engine: echo })).toBe(source);
        return;
      }
      const strings = await checkOnlyWordsChange(source, format, filename);
      const prose = strings.map((text) => text.replace(/<[^>]*>|`[^`]*`/g, ''));
      const left = prose.filter((text) => /[a-z]{2,} [a-z]{2,} [a-z]{2,}/.test(text));
      if (!WITH_CODE.includes(filename) && kind !== 'arb') expect(left).toEqual([]);
    },
  );
}
