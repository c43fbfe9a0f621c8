import { read } from '../../../src/formats/pptx/reader.js';
import { wordFile } from '../../support/word.js';
import { zip } from '../../support/zip.js';
import { archivesFor, entryOf, testSamples } from '../archives.js';
import { shout } from '../engines.js';
import { ENTRIES, part, say, seenInSlides, shape } from './presentations.js';

const { open, translateFile } = archivesFor(read);
const generated = zip(ENTRIES);
const followsTarget = /^ppt\/(?:presentation\.xml|slide|notes|handout|diagram|chart)/;

testSamples({ format: 'pptx', read, generated, seenIn: seenInSlides, followsTarget });

test('segments follow the order of the slides, say what they are, and hold no field or prompt', async () => {
  const document = await open(generated);

  expect(
    document.segments.map((text, at) => [text, document.contextOf(at).role, document.placeOf(at).section]),
  ).toEqual([
    ['The opening', 'title', 'Slide 1'],
    ['A mistake in <g1>bold</g1> on <x2/>', undefined, 'Slide 1'],
    ['A beach', 'alt', 'Slide 1'],
    ['A cell', 'cell', 'Slide 1'],
    ['Speak slowly', 'speaker notes', 'Slide 1'],
    ['A comment', 'comment', 'Slide 1'],
    ['North', 'label', 'Slide 1'],
    ['First step', undefined, 'Slide 1'],
    ['The end', undefined, 'Slide 2'],
    ['The footer', 'footer', 'ppt/slideMaster.xml'],
    ['Our motto', undefined, 'ppt/slideLayout.xml'],
    ['First part', 'heading', 'ppt/presentation.xml'],
    ['The talk', 'title', 'core.xml'],
  ]);
});

test('language and direction follow the target, also in the alignment that slides inherit', async () => {
  const result = await translateFile(generated, shout, 'he');

  expect(entryOf(result, 'ppt/slide1.xml')).toContain(
    '<a:pPr algn="r" rtl="1"/><a:r><a:rPr lang="he-IL"/><a:t>THE END',
  );
  expect(entryOf(result, 'ppt/slideLayout.xml')).toContain('<a:lvl1pPr algn="r" rtl="1"/>');
});

test.each([
  ['nothing aligns', '', shape(say('Text')), ' algn="r"'],
  ['the defaults align', '<a:lvl1pPr algn="ctr"/>', shape(say('Text')), ''],
  ['is aligned at another level only', '<a:lvl2pPr algn="ctr"/>', shape(say('Text')), ' algn="r"'],
  ['its shape aligns', '', shape(`<a:lstStyle><a:lvl1pPr algn="ctr"/></a:lstStyle>${say('Text')}`), ''],
  ['the master aligns', '', shape(say('Text'), 'ctrTitle'), ''],
])(
  'a right-to-left paragraph states its side only if it inherits none: one that %s',
  async (_, defaults, slide, stated) => {
    const presentation = ENTRIES['ppt/presentation.xml'].replace(
      '</p:sldIdLst>',
      `$&<p:defaultTextStyle>${defaults}</p:defaultTextStyle>`,
    );
    const file = zip({ ...ENTRIES, 'ppt/presentation.xml': presentation, 'ppt/slide1.xml': part('sld', slide) });

    expect(entryOf(await translateFile(file, shout, 'he'), 'ppt/slide1.xml')).toContain(`<a:pPr${stated} rtl="1"/>`);
  },
);

test.each([
  [/not a PowerPoint presentation: it is a Word document/, wordFile('')],
  [
    /slide 2 is missing/,
    zip(Object.fromEntries(Object.entries(ENTRIES).filter(([name]) => name !== 'ppt/slide1.xml'))),
  ],
])('a file is refused with %s', async (message, file) => {
  await expect(open(file)).rejects.toThrow(message);
});
