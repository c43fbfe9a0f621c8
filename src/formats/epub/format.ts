import type { Format } from '../format.js';

export const epub: Format<'epub'> = {
  id: 'epub',
  name: 'EPUB',
  extensions: ['.epub'],
  mediaTypes: ['application/epub+zip'],
  options: ['skipElements', 'translateAttributes', 'keepTerms', 'protectPlaceholders', 'updateLang'],
  binary: true,
  load: async () => (await import('./reader.js')).read,
};
