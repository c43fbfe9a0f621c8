interface Line {
  running: number;
  /** When it last got a slot, counted in slots given out. */
  servedAt: number;
  waiting: (() => void)[];
}

/** Runs a few tasks at a time. A free slot goes to the tenant that has fewest, then to the one served longest ago. */
export class FairSlots {
  private readonly lines = new Map<string, Line>();
  private served = 0;

  constructor(private free: number) {}

  async run<Result>(tenant: string, task: () => Promise<Result>): Promise<Result> {
    const line = this.lines.get(tenant) ?? { running: 0, servedAt: 0, waiting: [] };
    this.lines.set(tenant, line);
    await new Promise<void>((start) => {
      line.waiting.push(start);
      this.startNext();
    });
    try {
      return await task();
    } finally {
      line.running--;
      this.free++;
      this.startNext();
    }
  }

  private startNext(): void {
    if (this.free === 0) return;
    const [next] = [...this.lines.values()]
      .filter(({ waiting }) => waiting.length > 0)
      .sort((one, other) => one.running - other.running || one.servedAt - other.servedAt);
    if (!next) return;
    this.free--;
    next.running++;
    next.servedAt = ++this.served;
    next.waiting.shift()!();
  }
}
