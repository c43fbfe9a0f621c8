import { NAMESPACES, relationships, xml } from '../../support/word.js';
import { unzip } from '../../support/zip.js';
import { Seen, walk } from '../archives.js';

const SCHEMAS = 'http://schemas.openxmlformats.org';

export const part = (root: string, content: string) =>
  `<p:${root} ${NAMESPACES} xmlns:p="${SCHEMAS}/presentationml/2006/main" xmlns:r="${SCHEMAS}/officeDocument/2006/relationships">${content}</p:${root}>`;
export const run = (text: string, properties = '') => `<a:r><a:rPr lang="en-US"${properties}/><a:t>${text}</a:t></a:r>`;
export const say = (text: string) => `<a:p>${run(text)}</a:p>`;
export const shape = (body: string, placeholder?: string) =>
  `<p:sp><p:nvSpPr><p:nvPr>${placeholder ? `<p:ph type="${placeholder}"/>` : ''}</p:nvPr></p:nvSpPr><p:txBody>${body}</p:txBody></p:sp>`;

const FIRST = [
  shape(say('The opening'), 'title'),
  shape(
    `<a:p>${run('A mis', ' err="1"')}${run('take in ')}${run('bold', ' b="1"')}${run(' on ')}<a:fld type="datetime"><a:t>May 5</a:t></a:fld></a:p>`,
  ),
  '<p:pic><p:nvPicPr><p:cNvPr id="4" name="Picture" descr="A beach"/></p:nvPicPr></p:pic>',
  `<a:tbl><a:tblPr/><a:tr><a:tc>${say('A cell')}</a:tc></a:tr></a:tbl>`,
].join('');
const PROMPT = '<a:lstStyle><a:lvl1pPr algn="l"/></a:lstStyle>' + say('Click to edit');

/** Its first slide is in slide2.xml, as after slides have been moved. */
export const ENTRIES = {
  '[Content_Types].xml': `<Types><Override PartName="/ppt/presentation.xml" ContentType="application/vnd.openxmlformats-officedocument.presentationml.presentation.main+xml"/></Types>`,
  '_rels/.rels': relationships([
    ['officeDocument', 'ppt/presentation.xml'],
    ['core-properties', 'core.xml'],
  ]),
  'core.xml': xml('coreProperties', '<dc:title>The talk</dc:title>'),
  'ppt/presentation.xml': part(
    'presentation',
    '<p:sldIdLst><p:sldId id="9" r:id="rId2"/><p:sldId id="8" r:id="rId1"/></p:sldIdLst><p14:section xmlns:p14="p14" name="First part"/>',
  ),
  'ppt/_rels/presentation.xml.rels': relationships([
    ['slide', 'slide1.xml'],
    ['slide', 'slide2.xml'],
    ['slideMaster', 'slideMaster.xml'],
  ]),
  'ppt/slide1.xml': part('sld', shape(say('The end'))),
  'ppt/slide2.xml': part('sld', FIRST),
  'ppt/_rels/slide2.xml.rels': relationships(
    ['notesSlide', 'comments', 'chart', 'diagramData', 'slideLayout'].map((type) => [type, `${type}.xml`]),
  ),
  'ppt/notesSlide.xml': part('notes', shape(say('Speak slowly'), 'body')),
  'ppt/comments.xml': part('cmLst', '<p:cm><p:text>A comment</p:text></p:cm>'),
  'ppt/chart.xml': xml('c:chartSpace', '<c:f>Sheet1!a1</c:f><c:strCache><c:pt><c:v>North</c:v></c:pt></c:strCache>'),
  'ppt/diagramData.xml': xml('model', say('First step')),
  'ppt/slideMaster.xml': part('sldMaster', shape(PROMPT, 'title') + shape(say('The footer'), 'ftr')),
  'ppt/_rels/slideMaster.xml.rels': relationships([['slideLayout', 'slideLayout.xml']]),
  'ppt/slideLayout.xml': part('sldLayout', shape(PROMPT, 'body') + shape(say('Our motto'))),
  'ppt/media/beach.png': Buffer.alloc(500, 7),
};

/** What a reader sees in each entry. It shares nothing with the product, and needs the usual prefixes. */
export function seenInSlides(file: Buffer) {
  const entries = [...unzip(file)].filter(([name]) => name.endsWith('.xml'));
  return new Map(entries.map(([name, content]) => [name, seenIn(String(content), /Master|Layout/.test(name))]));
}

function seenIn(source: string, isTemplate: boolean) {
  const seen = new Seen();
  let [look, isPrompt] = ['', false];
  walk(
    source,
    (path) => {
      const { name, attributes } = path.at(-1)!;
      if (name === 'p:sp' || name === 'p:graphicFrame') isPrompt = false;
      if (name === 'p:ph') isPrompt = isTemplate && !/^(?:ftr|hdr|dt|sldNum)$/.test(attributes.type);
      if (name === 'a:r') look = '';
      if (name === 'a:rPr') look = ['b', 'i', 'u', 'sz', 'baseline'].map((key) => attributes[key] ?? '').join('');
      if (path.at(-2)?.name === 'a:rPr' || path.at(-3)?.name === 'a:rPr')
        look += name + (attributes.val ?? attributes['r:id'] ?? '');
      if (/^a:(?:p|br|fld|tc)$/.test(name)) seen.kept.push(name);
      if (/^a:(?:p|br)$/.test(name)) seen.show(' ');
      const label = name.endsWith(':section') ? attributes.name : name.endsWith(':cNvPr') && attributes.descr;
      if (label) seen.show(` ${label} `, 'attribute');
    },
    (text, path) => {
      const names = path.map(({ name }) => name).join(' ');
      if (/a:r a:t$/.test(names) && !isPrompt) seen.show(text, look);
      else if (/(?:p:text|dc:(?:title|subject|description)|c:strCache c:pt c:v)$/.test(names)) seen.show(` ${text} `);
      else if (text.trim() && !names.endsWith('dc:language')) seen.kept.push(text);
    },
  );
  return seen;
}
