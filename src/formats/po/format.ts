import type { TextFormat } from '../format.js';

export const po: TextFormat<'po'> = {
  id: 'po',
  name: 'PO',
  extensions: ['.po', '.pot'],
  mediaTypes: [
    'text/x-gettext-translation',
    'text/x-gettext-translation-template',
    'text/x-po',
    'application/x-po',
    'application/x-gettext',
  ],
  options: ['keepTerms', 'splitLines'],
  preview: 'source',
  decoding: 'po',
  statedLanguage: (source) => /^"X-Source-Language: ?([\w-]+)/im.exec(source.slice(0, 65_536))?.[1],
  load: async () => (await import('./reader.js')).read,
  loadKeyed: async () => (await import('./keyed.js')).keyed,
};
