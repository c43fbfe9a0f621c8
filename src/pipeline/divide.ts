import { ProviderError } from '../../providers/provider.js';
import { groupBy } from '../core/group-by.js';
import { countCharacters } from '../core/limits.js';
import type { ConfiguredProvider } from '../engines/configured-provider.js';
import { identityOf, senseOf, slicesOf } from './briefs/about.js';
import { Neighbours } from './briefs/neighbours.js';
import { unbriefed } from './briefs/unbriefed.js';
import { cut } from './cutting/cut.js';
import { Sentences } from './cutting/sentences.js';
import { planDetection } from './detection/detection.js';
import { LANGUAGE_NOT_REPORTED, type Vote } from './detection/votes.js';
import { DistinctPieces } from './distinct-pieces.js';
import { pack, packElements, type Packed, type Piece } from './packing/pack.js';
import { RequestMaker } from './packing/request-maker.js';
import { isInTarget, pieceKey, textKey, type Outcome, type Part } from './part.js';
import { Claimed, type Recall, type Remembered } from './recall.js';
import type { TranslationSettings } from './settings.js';

export interface PackedPart {
  part: Part;
  /** Waits until every other part is done, and with that every item's language is known. */
  held: boolean;
  /** The request that is paying for some of its pieces, whose end it waits for. */
  awaits?: string;
  packed: Packed;
  maker: RequestMaker;
}

export interface Division {
  /** Each fits one request. */
  parts: PackedPart[];
  /** Recipes for what was cut, and translations from the memory. */
  outcomes: Outcome[];
  /** The languages that the memory knew for samples. */
  votes: Vote[];
  /** Pieces whose translation from the memory has doubts. */
  doubted: Piece[];
  memoryCharacters: number;
}

export interface DivisionContext {
  spec: TranslationSettings;
  provider: ConfiguredProvider;
  memory: Recall;
  /** The items' languages, as far as they are known. */
  languages: ReadonlyMap<number, string>;
  /** Whether another target's parts are detecting the languages that are not. */
  detectedElsewhere?: boolean;
  /** Leaves doubtful entries to the parts, which can ask a fallback about them. */
  defersDoubts?: boolean;
}

/**
 * Cuts, recalls and packs any amount of work for one target. Planning divides a whole job with it, and every part is
 * divided once more when its turn comes: by then its language may be known, its provider or limits may have changed,
 * and another job may have translated some of it.
 */
export async function divide(work: Part, context: DivisionContext): Promise<Division> {
  const division: Division = { parts: [], outcomes: [], votes: [], doubted: [], memoryCharacters: 0 };
  for (const [from, own] of groupByLanguage(work, context.languages)) {
    if (isInTarget(from, work.to, context.spec)) continue;
    if (from === LANGUAGE_NOT_REPORTED) {
      throw new ProviderError('source_language_required', 'It did not say which language it detected. Give "from".');
    }
    const maker = await RequestMaker.for({ ...work, from }, context.provider, context.spec);
    const sendable = own.some(({ about }) => about) ? unbriefWhereNeeded(own, maker, context.spec, division) : own;
    const distinct = from === context.spec.from ? sendable : withoutDuplicates(sendable, context.spec, division);
    const { fitting, slices } = cutToFit(distinct, maker, context.spec, division);
    let neighbours: Neighbours | undefined;
    const add = (requests: Packed[], wait: Pick<PackedPart, 'held' | 'awaits'> = { held: false }): void => {
      for (const request of requests) {
        if (maker.takesSurroundings) neighbours ??= neighboursIn(sendable, slices, context.spec, division);
        const packed = neighbours?.addTo(request) ?? request;
        const part = { ...work, from, pieces: packed.flat(), isolation: undefined };
        division.parts.push({ part, packed, maker, ...wait });
      }
    };

    if (from !== undefined) {
      const { missing, claimed, awaits } = await recall(fitting, { ...work, from }, maker, context, division);
      add(work.alone ? missing.map((piece) => [[piece]]) : pack(missing, maker.sizer, !work.singly));
      add(pack(claimed, maker.sizer, !work.singly), { held: false, awaits });
    } else if (context.detectedElsewhere) {
      add(pack(fitting, maker.sizer, !work.singly), { held: true });
    } else {
      const detection = await planDetection(fitting, maker.sizer, !work.singly, context.memory);
      division.votes = detection.votes;
      add(packElements(detection.samples, maker.sizer));
      add(packElements(detection.claimed, maker.sizer), { held: false, awaits: detection.awaits });
      add(pack(detection.rest, maker.sizer, !work.singly), { held: true });
    }
  }
  return division;
}

/** Adds what the memory has to the division, and gives the pieces that it lacks. */
async function recall(
  pieces: Piece[],
  { from, to, doubtedBy }: Part & { from: string },
  { sizer }: RequestMaker,
  { spec, provider, memory, defersDoubts }: DivisionContext,
  division: Division,
): Promise<{ missing: Piece[]; claimed: Piece[]; awaits?: string }> {
  const texts = pieces.map(({ text }) => text);
  const abouts = sizer.reserve > 0 ? pieces.map(({ about }) => about) : undefined;
  const takesDoubts = !defersDoubts && doubtedBy !== provider.name;
  const accepts = ({ doubts }: Remembered, index: number): boolean =>
    (takesDoubts || !doubts) && !pieces[index]!.earlier;
  const answers = await memory.recall(from, to, texts, abouts, accepts);
  const [missing, claimed]: [Piece[], Piece[]] = [[], []];
  for (const [index, piece] of pieces.entries()) {
    const found = answers[index];
    if (!found) {
      missing.push(piece);
    } else if (found instanceof Claimed) {
      claimed.push(piece);
    } else {
      const damaged = piece.damaged ?? found.damaged;
      division.outcomes.push({ key: pieceKey(piece, spec), ...found, damaged, recalled: true });
      if (found.doubts) division.doubted.push(piece);
      division.memoryCharacters += countCharacters(sizer.form.encode(piece.text));
    }
  }
  return { missing, claimed, awaits: answers.find((answer) => answer instanceof Claimed)?.request };
}

export function groupByLanguage(
  { from, pieces }: Part,
  languages: ReadonlyMap<number, string>,
): Map<string | undefined, Piece[]> {
  if (from !== undefined) return new Map(pieces.length > 0 ? [[from, pieces]] : []);
  return groupBy(pieces, ({ item, vote }) => (vote === undefined ? languages.get(item) : undefined));
}

/** Of equal pieces in items that were detected as the same language, only the first is translated. */
function withoutDuplicates(pieces: Piece[], spec: TranslationSettings, division: Division): Piece[] {
  const firstItems = new Map<string, number>();
  return pieces.filter((piece) => {
    const key = textKey(identityOf(piece));
    const first = firstItems.get(key) ?? Infinity;
    if (first < piece.item) division.outcomes.push({ key: pieceKey(piece, spec), twin: first });
    else firstItems.set(key, piece.item);
    return first >= piece.item;
  });
}

/** This keeps the glossary in force when a model's part goes to an engine, which can only be given marks. */
function unbriefWhereNeeded(
  pieces: Piece[],
  maker: RequestMaker,
  spec: TranslationSettings,
  division: Division,
): Piece[] {
  return pieces.flatMap((piece) => {
    if (!piece.about || maker.canBrief(piece)) return [piece];
    if (senseOf(piece.about) !== undefined) division.outcomes.push({ key: pieceKey(piece, spec), unbriefed: true });
    const plain = unbriefed(piece);
    return plain.onlyTerms ? [] : [plain.piece];
  });
}

/** Made once the memory has answered, so that a neighbour comes with its translation. */
function neighboursIn(
  pieces: Piece[],
  slices: Map<Piece, Piece[]>,
  spec: TranslationSettings,
  { outcomes }: Division,
): Neighbours {
  const translations = new Map(outcomes.map(({ key, translation }) => [key, translation]));
  const sequence = pieces.flatMap((piece) => slices.get(piece) ?? [piece]);
  return new Neighbours(sequence, (piece) => translations.get(pieceKey(piece, spec)));
}

/** The distinct pieces, each small enough for a request, and the slices of those that had to be cut. */
function cutToFit(
  pieces: Piece[],
  { sizer }: RequestMaker,
  spec: TranslationSettings,
  division: Division,
): { fitting: Piece[]; slices: Map<Piece, Piece[]> } {
  const slices = new Map<Piece, Piece[]>();
  const distinct = new DistinctPieces(spec);
  const fitting: Piece[] = [];
  let sentences: Sentences | undefined;
  for (const piece of pieces) {
    if (!distinct.add(piece)) continue;
    if (sizer.fitsSlice(piece)) {
      fitting.push(piece);
      continue;
    }
    // Sentences are found by the job's `from`, never by a detected language. A later job may detect it at another
    // moment, and would then cut in other places and miss the memory.
    sentences ??= new Sentences(spec.from);
    const recipe = cut(piece.text, (text) => sizer.fitsSlice({ text, about: piece.about }), sentences);
    division.outcomes.push({ key: pieceKey(piece, spec), recipe, damaged: piece.damaged });
    slices.set(piece, slicesOf(piece, recipe));
    for (const slice of slices.get(piece)!) if (distinct.add(slice)) fitting.push(slice);
  }
  return { fitting, slices };
}
