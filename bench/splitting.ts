import { parse, serialize } from 'parse5';
import { shout } from '../test/support/engine.js';
import { largestBy, type Page } from './documents.js';
import { median, row, timeOf, type Row } from './figures.js';
import { built, COMMON_LIMITS } from './rig.js';

const WARM_UP_ROUNDS = 5;
const ROUNDS = 20;

export async function splitting(pages: Page[]): Promise<Row[]> {
  const { defineLimits } = await built('core/limits');
  const { read } = await built('formats/html/reader');
  const { cut } = await built('pipeline/cutting/cut');
  const { Sentences } = await built('pipeline/cutting/sentences');
  const { FORMS } = await built('pipeline/packing/forms');
  const { pack } = await built('pipeline/packing/pack');
  const { RequestSizer } = await built('pipeline/packing/request-sizer');
  const { html, name } = largestBy(pages, (page) => page.html.length);
  const limits = defineLimits('codePoints', { ...COMMON_LIMITS, maxRequestLength: 131_072 });
  // Every segment changes, so that every one is spliced.
  const translations = read(html, { from: 'en' }).segments.map((segment) => shout(segment, { markup: true }));

  function ours(): string {
    const sizer = new RequestSizer(limits, FORMS.markup, (text) => JSON.stringify({ text }));
    const fits = (text: string) => sizer.fitsAlone(sizer.sizeOf(text));
    const document = read(html, { from: 'en' });
    const texts = [...new Set(document.segments)].flatMap((text) =>
      fits(text) ? text : cut(text, fits, new Sentences('en')).slices.map((slice) => slice.text),
    );
    pack(
      texts.map((text) => ({ item: 0, text })),
      sizer,
      true,
    );
    return [...document.assemble(translations, 'es')].join('');
  }

  const rounds = [];
  // Measuring the bytes makes V8 finish joining each string.
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    rounds.push([
      await timeOf(() => Buffer.byteLength(ours())),
      await timeOf(() => Buffer.byteLength(serialize(parse(html)))),
    ]);
  }
  const [measured, baseline] = [0, 1].map((side) => median(rounds.slice(WARM_UP_ROUNDS).map((times) => times[side])));
  return [
    row(`Extract, cut, pack and assemble ${name}, against parse5's parse and serialise`, 'ms', measured, baseline, {
      atMost: 1.2,
    }),
  ];
}
