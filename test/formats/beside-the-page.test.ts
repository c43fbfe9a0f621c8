import { decodeHTML } from 'entities/decode';
import { parse } from 'yaml';
import { readDocument } from '../support/read-document.js';
import { onlyCapitalsAreProse, onText, segmentsOf, translate } from './engines.js';

const mso = (content: string, condition = 'mso') => `<!--[if ${condition}]>${content}<![endif]-->`;

describe("Outlook's conditional comments", () => {
  test.each([
    `${mso('<v:roundrect href="/buy" arcsize="10%"><w:anchorlock/><center style="color:#fff">BUY NOW</center></v:roundrect>')}<a href="/buy">BUY NOW</a>`,
    mso('<table><tr><td><img alt="OUR SHOP" src="a.png">DEAR {{ name }}<o:p></o:p>', '(gte mso 9)|(IE)'),
    `<p>READ ${mso('<b>THIS</b>')} <i>NOW</i></p>`,
    mso('<v:shape><v:textpath string="SALE"/><v:textbox>TODAY</v:textbox></v:shape>', 'gte vml 1'),
    `<!--[if !mso]><!--><p>OTHERS</p><!--<![endif]-->${mso('<p>OUTLOOK</p>')}`,
  ])('show translated text: %s', (expected) => onlyCapitalsAreProse(expected, 'html'));

  test.each([
    mso(
      '<noscript><xml><o:OfficeDocumentSettings><o:PixelsPerInch>96</o:PixelsPerInch></o:OfficeDocumentSettings></xml></noscript>',
    ),
    mso('<w:WordDocument><w:View>Normal</w:View><w:TrackMoves/></w:WordDocument><o:Author>Jo Smith</o:Author>'),
    mso('<style>td { font-family: Arial }</style>'),
    mso('<span></span> SEQ Figure ', 'mso & !supportInlineShapes & supportFields'),
    `<div translate="no">${mso('Our brand')}</div>`,
    '<!-- [if you can] read this -->',
  ])('keep what is not to be read: %s', (source) => expect(segmentsOf(source, 'html')).toEqual([]));

  test.each(['html', 'xml'] as const)('stay comments in %s, whatever an engine writes', (format) => {
    const page = `<html xmlns="http://www.w3.org/1999/xhtml"><body>${mso('<p title="Tip">Buy</p>')}</body></html>`;
    const words = '-a --> --!> <![endif]--> <!-- b--';
    const hostile = onText(() => words);

    const content = /<!--\[if mso\]>(.*)<!\[endif\]--><\/body>/.exec(translate(page, format, hostile))![1];

    expect(content).not.toMatch(/--|<!/);
    expect(decodeHTML(content)).toBe(`<p title="${words}">${words}</p>`);
  });
});

test("a feed's labels are translated, and its terms are not", () => {
  const feed = `<feed xmlns="http://www.w3.org/2005/Atom"><category term="news" label="LATEST NEWS"/>
    <link href="/a" title="FULL STORY"/><category translate="no" term="a" label="our brand"/></feed>`;
  onlyCapitalsAreProse(feed, 'xml');
  expect(segmentsOf(feed, 'xml', { translateAttributes: ['label'] })).toEqual(['LATEST NEWS', 'FULL STORY']);
});

describe("a page's front matter", () => {
  test.each([
    '---\nlayout: page\ntitle: GREEN TEA\ndescription: "ALL ABOUT TEA"\ntags: [drinks]\n---\n<h1>TEA</h1>',
    '---\r\n\r\n"title": GREEN TEA\r\nlayout: page\r\n---\r\nDRINK <b>MORE</b> TEA',
    '+++\ntitle = "GREEN TEA"\ntype = "page"\n+++\n<p>TEA</p>',
  ])('has its prose fields translated: %j', (expected) => onlyCapitalsAreProse(expected, 'html'));

  test('stays YAML, follows skipFields, and gives its keys as context', () => {
    const page = '---\ntitle: Tea\ndescription: Hot tea\n---\n<h1>Cups</h1>';
    const engine = onText(() => 'a: "b" #c');

    const result = translate(page, 'html', engine, { skipFields: ['description'] });

    expect(parse(result.split('---')[1])).toEqual({ title: 'a: "b" #c', description: 'Hot tea' });
    const document = readDocument(page, 'html', {});
    expect([0, 2].map((index) => document.contextOf(index))).toEqual([
      { key: 'title', role: 'title' },
      { role: 'heading' },
    ]);
  });
});
