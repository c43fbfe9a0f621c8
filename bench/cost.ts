import { parse, serializeOuter, type DefaultTreeAdapterTypes as Html } from 'parse5';
import { countCharacters } from '../src/core/limits.js';
import { largestBy, type Page } from './documents.js';
import { row, sum, type Row } from './figures.js';
import { COMMON_LIMITS, withRig } from './rig.js';

const NEVER_SENT = new Set(
  'area basefont datalist link meta noembed noframes param rp script source style template track noscript'.split(' '),
);

/** The common method: descend until a subtree fits a request, and send it with all its markup. */
function subtreeCharacters(node: Html.Node): number {
  if (NEVER_SENT.has(node.nodeName) || ['#comment', '#documentType'].includes(node.nodeName)) return 0;
  const markup = node.nodeName === '#document' ? undefined : serializeOuter(node as Html.ChildNode);
  const fits = markup !== undefined && countCharacters(markup) <= COMMON_LIMITS.maxTotalLength;
  if (fits || !('childNodes' in node)) return markup!.trim() === '' ? 0 : countCharacters(markup!);
  return sum(node.childNodes.map(subtreeCharacters));
}

export function cost(pages: Page[]): Promise<Row[]> {
  return withRig({ record: true }, async ({ engine, run }) => {
    // Counted where the bill is written: at the provider.
    const send = async (text: string, memory: boolean) => {
      engine.reset();
      await run({ text, format: 'html', memory }, { translations: 'false' });
      return { characters: countCharacters(engine.paidTexts().join('')), requests: engine.requests.length };
    };
    const sent = [];
    for (const { html } of pages) sent.push(await send(html, false));
    const characters = sum(sent.map((each) => each.characters));
    const text = sum(pages.map((page) => countCharacters([...new Set(page.texts)].join(''))));
    const texts = pages.map((page) => countCharacters(page.texts.join('')));
    const growths = sent.map((each, index) => each.characters / texts[index]);
    const worst = growths.indexOf(Math.max(...growths));
    const subtrees = sum(pages.map(({ html }) => subtreeCharacters(parse(html))));
    const fewestRequests = sum(sent.map((each) => Math.ceil(each.characters / COMMON_LIMITS.maxTotalLength)));

    const { html: novel, name } = largestBy(pages, ({ texts }) => texts.join('').length);
    const middle = novel.indexOf('<p>', novel.length / 2) + '<p>'.length;
    const first = await send(novel, true);
    const second = await send(`${novel.slice(0, middle)}This sentence is new. ${novel.slice(middle)}`, true);
    return [
      row(`Characters sent for ${pages.length} pages, against their distinct text`, 'count', characters, text, {
        atMost: 1.2,
      }),
      row(
        `Characters sent for the worst of them, against all its text`,
        'count',
        sent[worst].characters,
        texts[worst],
        {
          atMost: 1.3,
        },
      ),
      row('Characters that the largest subtrees would send, against ours', 'count', subtrees, characters, {
        atLeast: 2.2,
      }),
      row(
        'Requests, against the fewest that could hold those characters',
        'count',
        sum(sent.map((each) => each.requests)),
        fewestRequests,
        { atMost: 1.15 },
      ),
      row(
        `Characters sent again after one edit to ${name}, against the first run`,
        'count',
        second.characters,
        first.characters,
        { atMost: 0.01 },
      ),
    ];
  });
}
