/** Text from a provider, a document or a file name, with nothing left that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/(?![\n\t])[\p{Cc}]/gu, '\uFFFD');
}

/** A line of a command's result. */
export function print(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

/** A line about the run, kept apart from its result. It replaces the progress bar, which is drawn again later. */
export function tell(line: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${printable(line)}\n`);
}

export const CLEAR_LINE = '\r\u001B[K';

/** `1 file`, `2,000 files`. */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
