import type { Format } from '../format.js';

export const xml: Format<'xml'> = {
  id: 'xml',
  name: 'XML',
  extensions: '.xml .xhtml .xht .svg .dita .ditamap .dbk .docbook .tei .fb2 .resx .resw .rss .atom .rdf'.split(' '),
  mediaTypes: ['application/xml', 'text/xml'],
  options: [
    'skipElements',
    'inlineElements',
    'blockElements',
    'translateAttributes',
    'keepTerms',
    'protectPlaceholders',
    'splitLines',
    'updateLang',
  ],
  preview: 'source',
  decoding: 'xml',
  load: async () => (await import('./reader.js')).read,
};
