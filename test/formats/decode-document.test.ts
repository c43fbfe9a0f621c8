import { decodeDocument } from '../../src/formats/decode-document.js';
import { isPlainlyHtml } from '../../src/formats/identify/plainly-html.js';

const bytes = (text: string) => Buffer.from(text, 'latin1');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['UTF-8 by default', Buffer.from('<p>café'), 'html', undefined, '<p>café'],
  ['UTF-8, keeping its byte order mark', Buffer.from('\uFEFFcafé'), 'text', 'latin1', '\uFEFFcafé'],
  ['UTF-16LE by its byte order mark', utf16('\uFEFF<a>café</a>'), 'xml', undefined, '<a>café</a>'],
  ['UTF-16BE by its byte order mark', utf16('\uFEFFcafé').swap16(), 'text', undefined, 'café'],
  ['a named charset', bytes('caf\xE9 \x80'), 'text', 'Windows-1252', 'café €'],
  [
    'a named charset before a declared one',
    bytes('<meta charset=utf-8>\xE9'),
    'html',
    'latin1',
    '<meta charset=utf-8>é',
  ],
  ['a meta charset', bytes('<meta charset="Shift_JIS">\x8E\x52'), 'html', undefined, '<meta charset="Shift_JIS">山'],
  [
    'an XML declaration',
    bytes('<?xml version="1.0" encoding="latin1"?>\xE9'),
    'xml',
    undefined,
    '<?xml version="1.0" encoding="latin1"?>é',
  ],
  [
    'XHTML sent as HTML',
    bytes('<?xml version="1.0" encoding="latin1"?>\xE9'),
    'html',
    undefined,
    '<?xml version="1.0" encoding="latin1"?>é',
  ],
  [
    'UTF-8 that claims to be UTF-16',
    Buffer.from('<?xml version="1.0" encoding="utf-16"?>é'),
    'xml',
    undefined,
    '<?xml version="1.0" encoding="utf-16"?>é',
  ],
  [
    'text that only mentions a charset',
    Buffer.from('<meta charset=latin1>é'),
    'text',
    undefined,
    '<meta charset=latin1>é',
  ],
] as const)('decodes %s', (_, input, format, charset, expected) => {
  expect(decodeDocument(input, format, charset)).toBe(expected);
});

test.each([
  ['invalid UTF-8', bytes('caf\xE9'), undefined, 'not valid UTF-8'],
  ['invalid Shift_JIS', bytes('\x8E'), 'shift_jis', 'not valid Shift_JIS'],
  ['UTF-16 with no byte order mark', utf16('tea'), undefined, 'UTF-16'],
  ['an unknown charset', bytes('tea'), 'klingon', '"klingon" is not a known charset'],
])('refuses %s, and says how to name the charset', (_, input, charset, cause) => {
  expect(() => decodeDocument(input, 'text', charset)).toThrow(
    expect.objectContaining({
      code: 'invalid_encoding',
      message: expect.stringMatching(`${cause}.*charset=NAME.*--charset`),
    }),
  );
});

test.each([
  ['\uFEFF\n<!DOCTYPE html>\n<title>Tea', true],
  ['<?xml version="1.0"?><!-- a --><HTML lang="en"><body>Tea', true],
  ['<p>Bring a <em>warm</em> coat</p>\n', true],
  ['Wrap it in <p> and </p>', false],
  ['<html> is the root of a page.', false],
  ['<b>Bold</b> is a tag', false],
  ['<mia> hello', false],
])('%j is plainly HTML: %s', (text, expected) => {
  expect(isPlainlyHtml(text)).toBe(expected);
});
