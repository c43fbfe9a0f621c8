import assert from 'node:assert/strict';
import { SourceFile } from '../../../src/formats/kit/edits/edited-document.js';
import { parseCues } from '../../../src/formats/subtitles/cues.js';
import { fillings } from '../fillings.js';
import type { Target } from '../target.js';

const TIMES = '00:00:01.000 --> 00:00:01.200\n';

/** An echo gives the file back, and any other engine leaves the same cues, none of them empty. */
export default {
  fragments: [
    ...[
      `\n\n${TIMES}`,
      `\n\n7\n${TIMES}`,
      '\n',
      '\r\n',
      ' ',
      '- ',
      '>> ',
      '♪',
      'tea ',
      'Cake',
      '.',
      ',',
      '茶を',
      'น้ำชา',
      '1',
    ],
    ...[
      '<i>',
      '</i>',
      '<b>',
      '</b>',
      '<v A>',
      '</v>',
      '<rt>',
      '</rt>',
      '<00:01.100>',
      '{\\an8}',
      '\\N',
      '[',
      ']',
      'TOM: ',
    ],
    ...['&amp;', '&', '&#10;', '<', '>', '{', '-', '%s', '\t'],
  ],
  check(input) {
    for (const format of ['srt', 'vtt'] as const) {
      const source = `${format === 'vtt' ? 'WEBVTT\n\n' : ''}${TIMES}${input}`;
      const cuesOf = (file: string) => parseCues(new SourceFile(file), format).map(({ lines }) => lines.length > 0);
      const [echoed, ...others] = fillings(source, format);
      if (echoed === undefined) continue;
      assert.equal(echoed, source, 'an echo changed it');
      for (const result of others) assert.deepEqual(cuesOf(result), cuesOf(source));
    }
  },
} satisfies Target;
