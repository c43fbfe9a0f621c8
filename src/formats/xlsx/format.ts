import type { Format } from '../format.js';

const variantTypes = { '.xltx': 'application/vnd.openxmlformats-officedocument.spreadsheetml.template' };

export const xlsx: Format<'xlsx'> = {
  id: 'xlsx',
  name: 'Excel',
  extensions: ['.xlsx', '.xltx'],
  mediaTypes: ['application/vnd.openxmlformats-officedocument.spreadsheetml.sheet', ...Object.values(variantTypes)],
  variantTypes,
  options: ['keepTerms', 'protectPlaceholders', 'updateLang'],
  binary: true,
  load: async () => (await import('./reader.js')).read,
};
