import type { ImportReport } from '../../client/index.js';
import { counted, tell } from '../terminal.js';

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
