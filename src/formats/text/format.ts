import type { Format } from '../format.js';

export const text: Format<'text'> = {
  id: 'text',
  name: 'Text',
  extensions: ['.txt', '.text'],
  mediaTypes: ['text/plain'],
  options: ['keepTerms', 'protectPlaceholders', 'splitLines'],
  preview: 'prose',
  decoding: 'text',
  load: async () => (await import('./reader.js')).read,
};
