import type { JobSpec } from '../../src/jobs/model/spec.js';
import { changeProse, echo } from './engine.js';
import type { PipelineOptions, ProviderSetup } from './pipeline.js';
import { changeLetters, inventoryOf, outlineOf, unchangedWords } from './readable-text.js';

export const TINY_LIMITS = { maxItemLength: 60, maxArrayLength: 40, maxTotalLength: 1500, maxRequestLength: 3000 };

/** Generous and tiny limits, with and without markup. */
export const PROVIDER_SETUPS = {
  generous: {},
  generousPlain: { markup: false },
  tiny: { limits: TINY_LIMITS },
  tinyPlain: { limits: TINY_LIMITS, markup: false },
} satisfies Record<string, ProviderSetup>;

type Engine = NonNullable<ProviderSetup['engine']>;

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

export const changing: Engine = (text, request) =>
  changeProse(text, request, (prose) => (request.markup ? escaped(changeLetters(prose)) : changeLetters(prose)));

/** An engine that changes every letter, and drops, repeats and invents marks, the same way in every run. */
export function vandal(): Engine {
  let seed = 7;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return (text, request) => {
    const damaged = changing(text, request).replace(/<\/?\w+\/?>|\{\/?\d+\}/g, (mark) => {
      const draw = random();
      return draw < 0.06 ? '' : draw < 0.12 ? mark + mark : mark;
    });
    return random() < 0.1 ? damaged + (request.markup ? '<x99/>' : '{99}') : damaged;
  };
}

/** One way to translate the document under test. */
type Translate = (engine: Engine, reading?: PipelineOptions['reading']) => Promise<string>;
type Check = (source: string, format: JobSpec['format'], ways: Translate[]) => Promise<void>;

async function distinctResults(ways: Translate[], makeEngine: () => Engine) {
  const results = new Set<string>();
  for (const translate of ways) results.add(await translate(makeEngine()));
  return results;
}

/** What holds for any English document that is translated into `TARGET`, in the pipeline alone and through a gateway. */
export const DOCUMENT_CHECKS: Record<string, Check> = {
  async 'an engine that echoes gives the source back'(source, _format, ways) {
    const withoutCharset = (text: string) => text.replace(/charset=["']?[\w-]+/i, '');
    for (const translate of ways)
      expect(withoutCharset(await translate(echo, { updateLang: false }))).toBe(withoutCharset(source));
  },
  async 'an engine that changes every letter changes all readable text and nothing else'(source, format, ways) {
    const before = outlineOf(source, format, 'en');
    for (const result of await distinctResults(ways, () => changing)) {
      const after = outlineOf(result, format);
      expect(after.shape).toEqual(before.shape);
      expect(after.placeholders).toEqual(before.placeholders);
      expect(unchangedWords(after)).toEqual([]);
    }
  },
  async 'an engine that drops, repeats and invents marks loses and doubles nothing'(source, format, ways) {
    const before = inventoryOf(outlineOf(source, format, 'en'));
    for (const result of await distinctResults(ways, vandal)) {
      const after = outlineOf(result, format);
      expect(inventoryOf(after)).toEqual(before);
      expect(unchangedWords(after)).toEqual([]);
    }
  },
};
