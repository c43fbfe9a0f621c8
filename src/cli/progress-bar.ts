import { CLEAR_LINE } from './terminal.js';

const MAX_BAR_WIDTH = 30;
const REDRAW_MS = 100;

/** One line at the foot of a terminal. Where stderr is a file or a pipe, nothing is drawn. */
export class ProgressBar {
  private fraction = 0;
  private caption = '';
  private readonly timer =
    process.stderr.isTTY && process.env.TERM !== 'dumb' ? setInterval(() => this.draw(), REDRAW_MS).unref() : undefined;

  get isDrawn(): boolean {
    return this.timer !== undefined;
  }

  update(fraction: number, caption: string): void {
    this.fraction = fraction;
    this.caption = caption;
  }

  close(): void {
    clearInterval(this.timer);
    if (this.timer) process.stderr.write(CLEAR_LINE);
  }

  private draw(): void {
    // A line that wraps cannot be drawn over.
    const columns = (process.stderr.columns || 80) - 1;
    const text = ` ${String(Math.floor(this.fraction * 100)).padStart(3)}%  ${this.caption}`;
    const width = Math.max(0, Math.min(MAX_BAR_WIDTH, columns - text.length));
    const bar = '█'.repeat(Math.floor(this.fraction * width)).padEnd(width, '░');
    process.stderr.write(CLEAR_LINE + (bar + text).slice(0, columns));
  }
}
