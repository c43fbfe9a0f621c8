import type { Format } from '../format.js';

export const xlsx: Format<'xlsx'> = {
  id: 'xlsx',
  name: 'Excel',
  extensions: ['.xlsx', '.xltx'],
  mediaTypes: ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet'],
  variantTypes: { '.xltx': 'application/vnd.openxmlformats-officedocument.spreadsheetml.template' },
  options: ['keepTerms', 'protectPlaceholders', 'updateLang'],
  binary: true,
  load: async () => (await import('./reader.js')).read,
};
