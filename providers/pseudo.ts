import { UNDETERMINED } from '../src/core/languages.js';
import { strictSettings } from '../src/core/settings.js';
import { defineLimits, type ProviderType } from './provider.js';

const PLAIN = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
const ACCENTED = 'áƀçðéƒĝĥíĵķļɱñóþǫŕšţúṽŵẋýžÁƁÇÐÉƑĜĤÍĴĶĻṀÑÓÞǪŔŠŢÚṼŴẊÝŽ';

const LETTER = /[a-z]/gi;
const TAG_ENTITY_OR_LETTER = /<[^<>]*>|&\w+;|[a-z]/gi;

/** Pseudo-localisation: accents show which text went through translation, and leave it readable. */
export const pseudo: ProviderType = {
  settings: strictSettings({}),
  create: () => ({
    limits: defineLimits('codePoints', {
      maxItemLength: 10_000,
      maxArrayLength: 1000,
      maxTotalLength: 50_000,
      maxRequestLength: 256 * 1024,
    }),
    markup: true,
    detects: 'text',
    options: [],
    concurrency: 8,
    shareRequests: true,
    requestBody: ({ texts }) => JSON.stringify(texts),
    translate: ({ texts, markup }) =>
      Promise.resolve(
        texts.map((text) => ({
          text: text.replace(markup ? TAG_ENTITY_OR_LETTER : LETTER, accent),
          from: UNDETERMINED,
        })),
      ),
  }),
};

function accent(match: string): string {
  return match.length === 1 ? ACCENTED[PLAIN.indexOf(match)]! : match;
}
