import { configFor, forFile } from '../production/setup.js';
import { startEngine } from '../support/engine.js';
import { type Gateway, startGateway } from '../support/gateway.js';
import { zip } from '../support/zip.js';
import { entryOf } from './archives.js';
import { book } from './epub/books.js';
import { odtFile, p, TYPE } from './odt/documents.js';
import { ENTRIES } from './pptx/presentations.js';

const SLIDES = 'application/vnd.openxmlformats-officedocument.presentationml.presentation';
let gateway: Gateway;

beforeAll(async () => {
  gateway = await forFile(startGateway({ config: configFor(await forFile(startEngine())) }));
});

test.each([
  ['epub', 'application/epub+zip', 'book/toc.ncx', 'THE FIRST NIGHT', book()],
  ['odt', `${TYPE}.text`, 'content.xml', 'SOME TEXT', odtFile(p('Some text'))],
  ['pptx', SLIDES, 'ppt/slide1.xml', 'THE END', zip(ENTRIES)],
])(
  '%s is known by its name or its media type, and comes back as what it is',
  async (format, type, entry, text, body) => {
    const post = (query: string, headers = {}) =>
      gateway.call('POST', `/v1/jobs?from=en&to=es&wait=100${query}`, { body, headers });

    const [named, typed] = [await post(`&filename=a.${format}`), await post('', { 'content-type': type })];

    expect([named.json, typed.json]).toMatchObject(Array(2).fill({ status: 'completed', format }));
    const result = await fetch(gateway.url + named.json.results.es);
    expect(result.headers.get('content-type')).toBe(type);
    expect(result.headers.get('content-disposition')).toContain(`a.es.${format}`);
    expect(entryOf(Buffer.from(await result.arrayBuffer()), entry)).toContain(text);
  },
);
