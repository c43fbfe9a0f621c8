import type { Format } from '../format.js';

export const csv: Format<'csv'> = {
  id: 'csv',
  name: 'CSV',
  extensions: ['.csv', '.tsv'],
  mediaTypes: ['text/csv', 'application/csv', 'text/tab-separated-values'],
  options: ['fields', 'skipFields', 'keepTerms', 'protectPlaceholders', 'splitLines'],
  isData: true,
  preview: 'table',
  decoding: 'text',
  load: async () => (await import('./reader.js')).read,
};
