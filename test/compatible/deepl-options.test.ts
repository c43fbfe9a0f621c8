import { jobOptionsOf } from '../../src/http/compatible/deepl/options.js';
import type { ProviderFacts } from '../../src/http/compatible/vendor-request.js';

const providers: ProviderFacts[] = [
  { name: 'main', type: 'deepl', options: ['formality', 'glossaryId'], fallback: ['plain', 'polite'], isDefault: true },
  { name: 'plain', type: 'azure', options: [], fallback: [], isDefault: false },
  { name: 'polite', type: 'amazon', options: ['formality', 'glossaryId'], fallback: [], isDefault: false },
];

test.each([
  [{ formality: 'prefer_more' }, undefined],
  [{ formality: 'more' }, ['polite']],
  [{ glossary_id: 'g1' }, []],
] as const)('no fallback translates without what %j demands', (fields, fallback) => {
  expect(jobOptionsOf({ target_lang: 'DE', ...fields }, { providers, routes: [] }).fallback).toEqual(fallback);
});
