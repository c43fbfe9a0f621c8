import type { TextFormat } from '../format.js';

export const markdown: TextFormat<'markdown'> = {
  id: 'markdown',
  name: 'Markdown',
  extensions: ['.md', '.markdown', '.mdown', '.mkd'],
  mediaTypes: ['text/markdown', 'text/x-markdown'],
  options: [
    'fields',
    'skipFields',
    'skipElements',
    'translateAttributes',
    'keepTerms',
    'protectPlaceholders',
    'splitLines',
    'headingAnchors',
  ],
  preview: 'markdown',
  decoding: 'text',
  load: async () => (await import('./reader.js')).readMarkdown,
};

export const mdx: TextFormat<'mdx'> = {
  ...markdown,
  id: 'mdx',
  name: 'MDX',
  extensions: ['.mdx'],
  mediaTypes: ['text/mdx'],
  load: async () => (await import('./reader.js')).readMdx,
};
