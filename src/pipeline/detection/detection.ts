import { groupBy } from '../../core/group-by.js';
import type { MarkedText } from '../../core/marks.js';
import { identityOf } from '../briefs/about.js';
import { countSharing, type Piece } from '../packing/pack.js';
import type { RequestSizer } from '../packing/request-sizer.js';
import { Claimed, type Recall } from '../recall.js';
import { chooseSamples } from './sample.js';
import { leadingLanguage, type Vote } from './votes.js';

export interface Detection {
  /** To be sent without a source language, each as one array element, since engines detect one for each. */
  samples: Piece[][];
  /** Samples that the request `awaits`, or another, is sending now. */
  claimed: Piece[][];
  awaits?: string;
  /** The votes of the samples whose language the memory knows. Those samples are not sent for detection. */
  votes: Vote[];
  /** These wait until the votes are in. */
  rest: Piece[];
}

/** Decides which pieces are sent to learn their items' languages. With `bundles`, several may share an element. */
export async function planDetection(
  pieces: readonly Piece[],
  sizer: RequestSizer,
  bundles: boolean,
  memory: Recall,
): Promise<Detection> {
  const detection: Detection = { samples: [], claimed: [], votes: [], rest: [] };
  const samples: Piece[][] = [];
  for (const own of groupBy(pieces, ({ item }) => item).values()) {
    const chosen = samplesOfItem(own, sizer, bundles);
    samples.push(...chosen);
    const sampled = new Set(chosen.flat().map(identityOf));
    for (const piece of own) if (!sampled.has(identityOf(piece))) detection.rest.push(piece);
  }
  const known = await memory.recallLanguages(samples.map((sample) => sample.map(({ text }) => text)));
  for (const [index, sample] of samples.entries()) {
    const language = known[index];
    if (language === undefined) {
      detection.samples.push(sample);
    } else if (language instanceof Claimed) {
      detection.claimed.push(sample);
      detection.awaits ??= language.request;
    } else {
      detection.votes.push(voteOf(sample, language));
      detection.rest.push(...sample.map(withoutVote));
    }
  }
  return detection;
}

export function voteOf(sample: readonly Piece[], language: string): Vote {
  const { item, vote = 1 } = sample[0]!;
  return { item, language, weight: vote };
}

export function withoutVote(piece: Piece): Piece {
  return { ...piece, vote: undefined };
}

function samplesOfItem(pieces: Piece[], sizer: RequestSizer, bundles: boolean): Piece[][] {
  // A stored part holds samples that were chosen when the whole item was at hand.
  const voters = pieces.filter(({ vote }) => vote !== undefined);
  if (voters.length > 0) return voters.map((piece) => [piece]);

  const samples = chooseSamples(pieces.map(({ text }) => text));
  if (samples.length > 1) return samples.map(({ indexes, weight }) => [{ ...pieces[indexes[0]!]!, vote: weight }]);
  const sample = samples[0]!.indexes.map((index) => pieces[index]!);
  if (bundles && countSharing(sample, sizer) === sample.length) return [sample];
  const longestFirst = sample.sort((one, other) => other.text.length - one.text.length);
  return [longestFirst.slice(0, bundles ? countSharing(longestFirst, sizer) : 1)];
}

/** For each item, the language that the memory has for all of it or for most of its samples. */
export async function recallItemLanguages(
  items: readonly (readonly MarkedText[])[],
  targets: readonly string[],
  memory: Recall,
): Promise<(string | undefined)[]> {
  const recall = async (groups: readonly (readonly MarkedText[])[]): Promise<(string | undefined)[]> =>
    (await memory.recallLanguages(groups)).map((answer) => (answer instanceof Claimed ? undefined : answer));
  const languages = await recall(items);
  // Wrongly recalling the target language would leave a document untranslated for as long as it is remembered.
  const unsure = [...items.keys()].filter(
    (item) => items[item]!.length > 1 && (languages[item] === undefined || targets.includes(languages[item])),
  );
  const samples = unsure.map((item) => chooseSamples(items[item]!));
  const answers = await recall(
    unsure.flatMap((item, at) => samples[at]!.map(({ indexes }) => indexes.map((index) => items[item]![index]!))),
  );
  let next = 0;
  for (const [at, item] of unsure.entries()) {
    const votes = samples[at]!.map(({ weight }) => ({ language: answers[next++] ?? '', weight }));
    const leader = leadingLanguage(votes);
    const total = votes.reduce((sum, { weight }) => sum + weight, 0);
    languages[item] = leader.weight > total / 2 ? leader.language : undefined;
  }
  return languages;
}
