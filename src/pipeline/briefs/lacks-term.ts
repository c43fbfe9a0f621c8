import { proseOf, type MarkedText } from '../../core/marks.js';
import { holdsTerm } from '../terms/holds-term.js';
import type { Meaning } from './about.js';

/** Whether a translation has no form of some term that its provider was told of. */
export function lacksTerm({ about, translation }: Meaning & { translation: MarkedText }, to: string): boolean {
  if (!about?.terms) return false;
  const prose = proseOf(translation);
  return about.terms.some(({ target }) => !prose.includes(target) && !holdsTerm(prose, target, to));
}
