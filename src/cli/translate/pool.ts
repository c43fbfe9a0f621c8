/** An amount that tasks take shares of, in the order in which they ask. */
export class Pool {
  private holders = 0;
  private readonly waiting: { amount: number; grant: (share: number) => void }[] = [];

  constructor(private left: number) {}

  /** Waits for the amount. Gives less only when no other task holds any, so that no more can come back. */
  take(amount: number): Promise<number> {
    return new Promise((grant) => {
      this.waiting.push({ amount, grant });
      this.serve();
    });
  }

  /** Ends one `take`. What is not given back is spent. */
  giveBack(amount: number): void {
    this.left += amount;
    this.holders--;
    this.serve();
  }

  private serve(): void {
    while (this.waiting[0] && (this.waiting[0].amount <= this.left || this.holders === 0)) {
      const { amount, grant } = this.waiting.shift()!;
      const share = Math.max(0, Math.min(amount, this.left));
      this.left -= share;
      this.holders++;
      grant(share);
    }
  }
}
