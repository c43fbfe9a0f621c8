import type { Format } from '../format.js';

export const odt: Format<'odt'> = {
  id: 'odt',
  name: 'OpenDocument text',
  extensions: ['.odt'],
  mediaTypes: ['application/vnd.oasis.opendocument.text'],
  options: ['keepTerms', 'protectPlaceholders', 'updateLang'],
  hasBookmarks: true,
  binary: true,
  load: async () => (await import('./reader.js')).read,
};
