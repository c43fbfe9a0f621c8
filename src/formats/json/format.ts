import type { TextFormat } from '../format.js';

export const json: TextFormat<'json'> = {
  id: 'json',
  name: 'JSON',
  extensions: ['.json', '.jsonc', '.jsonl', '.ndjson', '.arb'],
  mediaTypes: ['application/json', 'text/json', 'application/jsonl', 'application/x-ndjson'],
  options: ['fields', 'skipFields', 'keepTerms', 'protectPlaceholders', 'updateLang', 'splitLines'],
  isData: true,
  preview: 'source',
  decoding: 'text',
  load: async () => (await import('./reader.js')).read,
  loadKeyed: async () => (await import('./keyed.js')).keyed,
};
