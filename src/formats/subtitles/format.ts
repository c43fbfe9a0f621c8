import type { TextFormat } from '../format.js';

const SUBTITLES = { preview: 'source', decoding: 'text' } as const;

export const srt: TextFormat<'srt'> = {
  ...SUBTITLES,
  id: 'srt',
  name: 'SRT',
  extensions: ['.srt'],
  mediaTypes: ['application/x-subrip', 'text/srt', 'text/x-srt'],
  options: ['keepTerms', 'protectPlaceholders'],
  load: async () => (await import('./reader.js')).readSrt,
};

export const vtt: TextFormat<'vtt'> = {
  ...SUBTITLES,
  id: 'vtt',
  name: 'WebVTT',
  extensions: ['.vtt'],
  mediaTypes: ['text/vtt'],
  options: ['keepTerms', 'protectPlaceholders', 'updateLang'],
  load: async () => (await import('./reader.js')).readVtt,
};
