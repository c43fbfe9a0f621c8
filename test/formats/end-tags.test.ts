import fc from 'fast-check';
import { type DefaultTreeAdapterTypes as Html, parse, serialize } from 'parse5';
import { scanHtml } from '../../src/formats/html/scanner/scan-html.js';
import { readDocument } from '../support/read-document.js';
import { echo, segmentsOf, translate } from './engines.js';

const IMPLIED = ['html', 'body', 'tbody'];

/** Each text with the elements around it, by parse5's full tree. */
function pathsInTree(source: string): string[] {
  const visit = (node: Html.Node, path: string): string[] => {
    if ('value' in node) return [`${path} ${node.value}`];
    const inner = 'tagName' in node && !IMPLIED.includes(node.tagName) ? `${path}/${node.tagName}` : path;
    return 'childNodes' in node ? node.childNodes.flatMap((child) => visit(child, inner)) : [];
  };
  return visit(parse(`<!doctype html>${source}`), '');
}

function pathsInScan(source: string): string[] {
  const open: string[] = [];
  const paths: string[] = [];
  const path = () => open.flatMap((name) => (IMPLIED.includes(name) ? [] : `/${name}`)).join('');
  scanHtml(source, {
    enter: ({ name }) => open.push(name),
    leave: () => open.pop(),
    abandon: () => open.pop(),
    text: (start, end) => start < end && paths.push(`${path()} ${source.slice(start, end)}`),
    strayEndTag() {},
    cdata() {},
    comment() {},
  });
  return paths;
}

function readsAsBrowsersDo(source: string) {
  expect(pathsInScan(source)).toEqual(pathsInTree(source));
  expect(readDocument(source, 'html', {}).warnings).toEqual([]);
  const treeOf = (html: string) => serialize(parse(`<!doctype html>${html}`));
  expect(treeOf(translate(source, 'html', echo, { repairHtml: true }))).toBe(treeOf(source));
}

const optional = (name: string, content: fc.Arbitrary<string>) =>
  fc.tuple(content, fc.boolean()).map(([inner, closed]) => `<${name}>${inner}${closed ? `</${name}>` : ''}`);
const within = (name: string, content: fc.Arbitrary<string>) => content.map((inner) => `<${name}>${inner}</${name}>`);
const several = (...kinds: fc.Arbitrary<string>[]) =>
  fc.array(fc.oneof(...kinds), { minLength: 1, maxLength: 3 }).map((parts) => parts.join(''));

const word = fc.constantFrom('tea', 'milk');
const option = optional('option', word);
const ruby = within(
  'ruby',
  several(...['rb', 'rt', 'rp'].map((name) => optional(name, word)), optional('rtc', several(optional('rt', word)))),
);
const control = fc.oneof(
  within('select', several(option, optional('optgroup', several(option)), fc.constant('<hr>'))),
  within('datalist', several(option)),
);
const phrase = several(word, control, ruby, ...['label', 'span', 'b'].map((name) => within(name, control)));

function flow(depth: number): fc.Arbitrary<string> {
  if (depth === 0) return phrase;
  const inner = flow(depth - 1);
  const rows = several(optional('tr', several(optional('td', inner), optional('th', inner))));
  const head = fc.oneof(fc.constant(''), optional('caption', phrase), optional('colgroup', fc.constant('<col>')));
  const sections = several(optional('thead', rows), optional('tbody', rows), optional('tfoot', rows));
  return several(
    optional('p', phrase),
    within('ul', several(optional('li', inner))),
    within('dl', several(optional('dt', phrase), optional('dd', inner))),
    within(
      'table',
      fc.tuple(head, sections).map((parts) => parts.join('')),
    ),
    ...['div', 'dialog', 'details', 'fieldset'].map((name) => within(name, inner)),
  );
}

test('whichever optional end tags are left out, elements end where they do in a browser, unwarned and unmoved', () => {
  fc.assert(fc.property(flow(2), readsAsBrowsersDo), { seed: 3, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) });
});

test('what follows a datalist is translated', () => {
  const source = '<datalist><option value="a"></datalist><p>The house is big</p>';
  expect(segmentsOf(source, 'html')).toEqual(['The house is big']);
  readsAsBrowsersDo(source);
});

test.each([
  '<span><legend>a</span>b',
  '<span><dialog>a</span>b',
  '<dialog><div>a</dialog>b',
  '<ul><li>a<ol></li><li>b</ol></ul>c',
  '<p><button><b></p>a</b></button>b',
  '<select><option>a<input>b',
  '<table><tr><td>a<col><tr><td>b</table>',
  '<nobr>a<nobr>b',
])('the invalid %s nests as in a browser', (source) => {
  expect(pathsInScan(source)).toEqual(pathsInTree(source));
});
