import type { Format } from '../format.js';

const variantTypes = {
  '.pptm': 'application/vnd.ms-powerpoint.presentation.macroenabled.12',
  '.ppsx': 'application/vnd.openxmlformats-officedocument.presentationml.slideshow',
  '.potx': 'application/vnd.openxmlformats-officedocument.presentationml.template',
};

export const pptx: Format<'pptx'> = {
  id: 'pptx',
  name: 'PowerPoint',
  extensions: ['.pptx', '.pptm', '.ppsx', '.potx'],
  mediaTypes: [
    'application/vnd.openxmlformats-officedocument.presentationml.presentation',
    ...Object.values(variantTypes),
  ],
  variantTypes,
  options: ['keepTerms', 'protectPlaceholders', 'updateLang'],
  binary: true,
  load: async () => (await import('./reader.js')).read,
};
