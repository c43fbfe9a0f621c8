const MAX_LISTED_PATHS = 10;

/** Text from a provider, a document or a file name, with nothing left that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/(?![\n\t])[\p{Cc}]/gu, '\uFFFD');
}

/** A line of a command's result. */
export function print(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

/** The first `names` columns to the left, the others to the right. */
export function printColumns(heads: string[], rows: (number | string)[][], names = 1): void {
  if (rows.length === 0) return;
  const lines = [heads, ...rows].map((row) => row.map((cell) => cell.toLocaleString('en')));
  const widths = heads.map((_, index) => lines.reduce((width, line) => Math.max(width, line[index]!.length), 0));
  for (const line of lines) {
    print(line.map((cell, index) => cell[index < names ? 'padEnd' : 'padStart'](widths[index]!)).join('  '));
  }
}

/** A line about the run, kept apart from its result. It replaces the progress bar, which is drawn again later. */
export function tell(line: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${printable(line)}\n`);
}

export const CLEAR_LINE = '\r\u001B[K';

/** The first few paths, and how many more there are. */
export function listed(paths: string[]): string {
  const more = paths.length - MAX_LISTED_PATHS;
  return paths.slice(0, MAX_LISTED_PATHS).join(', ') + (more > 0 ? ` and ${more.toLocaleString('en')} more` : '');
}

/** `1 file`, `2,000 files`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
