import { MessageError } from './message.js';

/** Steps for one message and target. 500 sentences of a usual length take about half of them. */
const MAX_STEPS = 200_000;
const CHARACTERS_PER_STEP = 50;

/** Bounds the expansion of a message, whose choices multiply. A step is a look at one node. */
export class Budget {
  spent = 0;

  spend(steps: number): void {
    this.spent += steps;
    if (this.spent > MAX_STEPS) throw tooManySentences();
  }

  spendOnText({ length }: string): void {
    this.spend(length / CHARACTERS_PER_STEP);
  }
}

export function tooManySentences(): MessageError {
  return new MessageError('its choices make too many sentences. Split it into several phrases');
}
