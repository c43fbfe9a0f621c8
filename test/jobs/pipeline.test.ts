import fc from 'fast-check';
import type { JobSpec } from '../../src/jobs/model/spec.js';
import { testCorpus } from '../support/corpus.js';
import { DOCUMENT_CHECKS, PROVIDER_SETUPS } from '../support/document-checks.js';
import { generatedHtml, generatedText, generatedXml } from '../support/generated-markup.js';
import { runPipeline, type ProviderSetup } from '../support/pipeline.js';
import { TARGET } from '../support/readable-text.js';

const SETUPS: ProviderSetup[] = Object.values(PROVIDER_SETUPS);

describe.each(Object.entries(DOCUMENT_CHECKS))('%s', (_, check) => {
  const checkWith = (setups: ProviderSetup[], source: string, format: JobSpec['format']) =>
    check(
      source,
      format,
      setups.map(
        (setup) => (engine, reading) => runPipeline(source, format, { ...setup, engine, reading, to: TARGET }),
      ),
    );

  testCorpus('at generous and tiny limits, with and without markup', (file) =>
    checkWith(SETUPS, file.read(), file.format),
  );

  test.each([
    ['text', generatedText],
    ['html', generatedHtml],
    ['xml', generatedXml],
  ] as const)('in generated %s', async (format, documents) => {
    const property = fc.asyncProperty(documents, fc.constantFrom(...SETUPS), (source, setup) =>
      checkWith([setup], source, format),
    );
    await fc.assert(property, { seed: 6, numRuns: Number(process.env.PROPERTY_RUNS ?? 40) });
  });
});
