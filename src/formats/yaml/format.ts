import type { TextFormat } from '../format.js';

export const yaml: TextFormat<'yaml'> = {
  id: 'yaml',
  name: 'YAML',
  extensions: ['.yaml', '.yml'],
  mediaTypes: ['application/yaml', 'application/x-yaml', 'text/yaml', 'text/x-yaml'],
  options: ['fields', 'skipFields', 'keepTerms', 'protectPlaceholders', 'updateLang', 'splitLines'],
  isData: true,
  preview: 'source',
  decoding: 'text',
  load: async () => (await import('./reader.js')).read,
  loadKeyed: async () => (await import('./keyed.js')).keyed,
};
