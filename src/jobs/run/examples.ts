import type { TermPair } from '../../../providers/provider.js';
import { proseOf } from '../../core/marks.js';
import type { Corrections } from '../../corrections/corrections.js';
import type { PackedPart } from '../../pipeline/divide.js';

export type FindExamples = (packedPart: PackedPart) => Promise<TermPair[]>;

/** The tenant's corrections of texts like a part's. Only a request to a language model looks for any. */
export function examplesFrom(corrections: Pick<Corrections, 'similar'>, tenant: string): FindExamples {
  return async ({ part, maker }) => {
    if (!maker.takesSurroundings) return [];
    const texts = part.pieces.map(({ text }) => text);
    const similar = await corrections.similar(tenant, part.from, part.to, texts);
    return similar.map(({ source, target }) => ({ source: proseOf(source), target: proseOf(target) }));
  };
}
