import type { Format } from '../format.js';

const variantTypes = {
  '.docm': 'application/vnd.ms-word.document.macroenabled.12',
  '.dotx': 'application/vnd.openxmlformats-officedocument.wordprocessingml.template',
  '.dotm': 'application/vnd.ms-word.template.macroenabled.12',
};

export const docx: Format<'docx'> = {
  id: 'docx',
  name: 'Word',
  extensions: ['.docx', '.docm', '.dotx', '.dotm'],
  mediaTypes: [
    'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    ...Object.values(variantTypes),
  ],
  variantTypes,
  options: ['keepTerms', 'protectPlaceholders', 'updateLang'],
  hasBookmarks: true,
  binary: true,
  load: async () => (await import('./reader.js')).read,
};
