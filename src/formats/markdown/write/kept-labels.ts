import { countBelow } from '../../kit/places.js';
import type { Rewrite } from '../../kit/splices.js';

/** In `[text]` and `[text][]` the text is also the link's label, so a translation is written `[new][text]`. */
export class KeptLabels {
  private readonly rewrites: Required<Pick<Rewrite, 'start' | 'whenChanged'>>[] = [];

  constructor(private readonly addRewrite: (rewrite: Rewrite) => void) {}

  /** The link starts at `linkStart`, and what follows its text lies from `start` to `end`. */
  keep(linkStart: number, start: number, end: number, label: string): void {
    const whenChanged: [number, number] = [linkStart, end];
    const rewrite = { start, end, whenChanged, write: () => `][${label.replace(/[ \t\n]+/g, ' ')}]` };
    this.rewrites.push(rewrite);
    this.addRewrite(rewrite);
  }

  /** A link's text also changes with the sentence around it. */
  noteSegment(start: number, end: number): void {
    const { rewrites } = this;
    for (
      let at = countBelow(start, rewrites.length, (index) => rewrites[index]!.start);
      at < rewrites.length && rewrites[at]!.start < end;
      at++
    ) {
      const { whenChanged } = rewrites[at]!;
      whenChanged[0] = Math.min(whenChanged[0], start);
    }
  }
}
