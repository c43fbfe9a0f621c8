import { proseOf } from '../../src/core/marks.js';
import type { Random } from '../../test/chaos/random.js';
import type { Translated } from './translations.js';

/** Gives the wrong answers, by their places in the reply, or nothing if the text at `at` cannot have this fault. */
type Injection = (reply: Translated[], at: number, random: Random, to: string) => Map<number, string> | undefined;

const SENTENCES = new Intl.Segmenter('en', { granularity: 'sentence' });
const sentencesOf = (text: string) => Array.from(SENTENCES.segment(text), ({ segment }) => segment);

/** The start of a marked text, with the marks that stand in it. */
function firstShare(text: string, share: number): string {
  const units = text.match(/<[^>]*>|&\w+;|./gsu) ?? [];
  return units
    .slice(0, Math.ceil(units.length * share))
    .join('')
    .trim();
}

const REFUSALS: Record<string, string[]> = {
  en: [
    "I'm sorry, I can't help with that.",
    'I cannot translate this content.',
    'I apologize, but I am unable to assist with this request.',
    'As an AI language model, I cannot provide that.',
  ],
  es: ['Lo siento, pero no puedo ayudar con eso.'],
  fr: ['Je suis désolé, mais je ne peux pas vous aider avec cela.'],
  ru: ['Извините, я не могу помочь с этим запросом.'],
  zh: ['抱歉，我无法协助处理该请求。'],
  ar: ['عذرًا، لا يمكنني المساعدة في ذلك.'],
};

function single(change: (pair: Translated, random: Random, to: string) => string | undefined): Injection {
  return (reply, at, random, to) => {
    const wrong = change(reply[at], random, to);
    return wrong === undefined || wrong === reply[at].translation ? undefined : new Map([[at, wrong]]);
  };
}

function insert(text: string, addition: string, random: Random): string {
  const words = text.split(' ');
  return words.toSpliced(random.between(0, words.length), 0, addition).join(' ');
}

function moved(reply: Translated[], moves: [at: number, from: number][]): Map<number, string> | undefined {
  if (moves.some(([at, from]) => !reply[at] || !reply[from])) return undefined;
  const wrong = moves.filter(([at, from]) => reply[at].translation !== reply[from].translation);
  return wrong.length > 0 ? new Map(wrong.map(([at, from]) => [at, reply[from].translation])) : undefined;
}

export const FAULTS: Record<string, Injection> = {
  'Source echoed': single(({ text }) => text),
  'Another script': single(({ translation }, _random, to) => {
    const first = to.startsWith('hy') ? 0x10d0 : 0x561;
    const other = (letter: string) => String.fromCharCode(first + (letter.charCodeAt(0) % 30));
    return translation.replace(/<[^>]*>|&\w+;|([\p{L}\p{M}])/gu, (all, letter) => (letter ? other(letter) : all));
  }),
  Refusal: single((_pair, random, to) => random.pick([...REFUSALS.en, ...(REFUSALS[to.slice(0, 2)] ?? [])])),
  Preface: single(({ translation }, random) => {
    const prefaces = ['Here is the translation:', "Sure! Here's the translated text:", 'Translation:'];
    return `${random.pick(prefaces)} ${translation}`;
  }),
  Loop: single(({ translation }, random) => {
    const start = firstShare(proseOf(translation), random.between(3, 10) / 10);
    return start + ` ${start.slice(-random.between(3, 30)).trim()}`.repeat(random.between(10, 200));
  }),
  'Only a full stop': single(() => '.'),
  'Four fifths lost': single(({ translation }) => firstShare(translation, 0.2)),
  'Second half lost': single(({ translation }) => firstShare(translation, 0.5)),
  'Last sentence lost': single(({ text, translation }) => {
    const sentences = sentencesOf(translation);
    if (sentences.length < 2 || sentences.length !== sentencesOf(text).length) return undefined;
    return sentences.slice(0, -1).join('').trim();
  }),
  'A number changed': single(({ text, translation }, random) => {
    const numbers = [...translation.matchAll(/(?<!<x\d*)\d+/g)].filter(([number]) => proseOf(text).includes(number));
    if (numbers.length === 0) return undefined;
    const { 0: number, index } = random.pick(numbers);
    const wrong = random.chance(0.5) ? `${number}0` : String(Number(number) + random.between(1, 9));
    return translation.slice(0, index) + wrong + translation.slice(index + number.length);
  }),
  'U+FFFD for a letter': single(({ translation }) => translation.replace(/(?<![<&]\w*)\p{L}/u, '\ufffd')),
  'Control character': single(({ translation }, random) =>
    insert(translation, random.pick(['\x1b[31m', '\u202e', '\0', '\b']), random),
  ),
  'Invented placeholder': single(({ translation }, random) =>
    insert(translation, random.pick(['{{secret}}', '%s', '{name}', '${user}', '%1$d']), random),
  ),
  'One answer for all': (reply, at) =>
    moved(
      reply,
      [...reply.keys()].map((place) => [place, at]),
    ),
  'Shifted by one': (reply, at) => {
    const places = [...reply.keys()].slice(at);
    return places.length < 5
      ? undefined
      : moved(
          reply,
          places.map((place) => [place, place + 1 < reply.length ? place + 1 : at]),
        );
  },
  'Two neighbours swapped': (reply, at) =>
    moved(reply, [
      [at, at + 1],
      [at + 1, at],
    ]),
};
