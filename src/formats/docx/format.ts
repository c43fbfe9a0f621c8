import type { Format } from '../format.js';

export const docx: Format<'docx'> = {
  id: 'docx',
  name: 'Word',
  extensions: ['.docx', '.docm', '.dotx', '.dotm'],
  mediaTypes: [
    'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    'application/vnd.ms-word.document.macroenabled.12',
    'application/vnd.openxmlformats-officedocument.wordprocessingml.template',
    'application/vnd.ms-word.template.macroenabled.12',
  ],
  options: ['keepTerms', 'protectPlaceholders', 'updateLang'],
  hasBookmarks: true,
  binary: true,
  load: async () => (await import('./reader.js')).read,
};
