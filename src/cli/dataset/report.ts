import type { ImportReport } from '../../client/index.js';
import { counted, print, tell } from '../terminal.js';

/** The first column to the left, the others to the right. */
export function printColumns(heads: string[], rows: (number | string)[][]): void {
  if (rows.length === 0) return;
  const lines = [heads, ...rows].map((row) => row.map((cell) => cell.toLocaleString('en')));
  const widths = heads.map((_, index) => lines.reduce((width, line) => Math.max(width, line[index]!.length), 0));
  for (const line of lines) {
    print(line.map((cell, index) => cell[index === 0 ? 'padEnd' : 'padStart'](widths[index]!)).join('  '));
  }
}

export function tellWarnings({ count, first }: ImportReport['warnings']): void {
  for (const { file, line, message } of first) tell(`${position(file, line)}: ${message}`);
  if (count > first.length) tell(`${counted(count - first.length, 'more warning')} not shown.`);
}

export function position(file: string, line: number | undefined): string {
  return line === undefined ? file : `${file}, line ${line}`;
}

export function writeKey(key: Record<string, string>): string {
  return Object.values(key).join(', ');
}
