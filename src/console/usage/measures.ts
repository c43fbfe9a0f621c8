import type { UsageFigures } from 'transplice/client';
import { writePrice } from '../../core/prices.js';
import { number } from '../ui/wording.js';

/** Something that the chart can draw: what was used and, stacked on that, a second part. */
export interface Measure {
  id: string;
  title: string;
  parts: [first: string, second: string];
  of: (figures: UsageFigures) => [first: number, second: number];
  write: (amount: number) => string;
}

const CHARACTERS: Measure = {
  id: 'characters',
  title: 'Characters',
  parts: ['Sent', 'Saved'],
  of: (figures) => [figures.sentCharacters, figures.memoryCharacters + figures.correctionCharacters],
  write: number,
};

const REQUESTS: Measure = {
  id: 'requests',
  title: 'Requests',
  parts: ['Answered', 'Failed'],
  of: ({ requests, failedRequests }) => [requests - failedRequests, failedRequests],
  write: number,
};

const TOKENS: Measure = {
  id: 'tokens',
  title: 'Tokens',
  parts: ['Input', 'Output'],
  of: ({ inputTokens, outputTokens }) => [inputTokens, outputTokens],
  write: number,
};

function priceIn(currency: string): Measure {
  return {
    id: currency,
    title: `Price in ${currency}`,
    parts: ['Paid', 'Saved'],
    of({ prices }) {
      const { price = 0, savedPrice = 0 } = prices.find((each) => each.currency === currency) ?? {};
      return [price, savedPrice];
    },
    write: (amount) => writePrice(amount, currency),
  };
}

/** Those that have something to show. */
export function measuresOf({ prices, inputTokens }: UsageFigures): [Measure, ...Measure[]] {
  return [
    CHARACTERS,
    ...prices.map(({ currency }) => priceIn(currency)),
    REQUESTS,
    ...(inputTokens > 0 ? [TOKENS] : []),
  ];
}
