import type { TextFormat } from '../format.js';

export const xliff: TextFormat<'xliff'> = {
  id: 'xliff',
  name: 'XLIFF',
  extensions: ['.xlf', '.xliff'],
  mediaTypes: ['application/xliff+xml', 'application/x-xliff+xml'],
  options: ['keepTerms', 'splitLines'],
  preview: 'source',
  decoding: 'xml',
  statedLanguage(source) {
    const labels = source.matchAll(
      /<(?:\w+:)?(?:file|xliff)\s[^<]*?(?<=\s)(?:source-language|srcLang)\s*=\s*["']([\w-]+)/g,
    );
    const languages = new Set(Array.from(labels, ([, language]) => language));
    return languages.size === 1 ? [...languages][0] : undefined;
  },
  load: async () => (await import('./reader.js')).read,
  loadKeyed: async () => (await import('./keyed.js')).keyed,
};
