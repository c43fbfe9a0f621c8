import { GatewayError } from '../../core/errors.js';
import type { SourceFile } from '../kit/edits/edited-document.js';

export type Dialect = 'srt' | 'vtt';

export interface Line {
  start: number;
  text: string;
}

export interface Cue {
  /** In seconds. Not a number if the time is mistyped, which players forgive by leaving the cue out. */
  from: number;
  to: number;
  /** None is blank. */
  lines: Line[];
}

type Blankness = 'empty' | 'spaces' | 'text';

const TIMING = /^\s*(\d[\d:.,]*)\s*-->\s*(\d[\d:.,]*)/;
const TIME = /^(?:(\d+):)?(\d\d?):(\d\d?)(?:[.,](\d{1,3}))?$/;
const BROKEN_TIMING = /^\s*\d+:\d\d(?::\d\d)?[.,]\d+\s*(?:[-–—=>]|$)|^\s*\d+:\d\d:\d\d\s*[-–—=]+>/;
const NUMBER = /^\s*\d+\s*$/;
const VTT_HEADER = /^WEBVTT(?:\s|$)/;
const VTT_BLOCK = /^(?:NOTE|STYLE|REGION)(?:\s|$)/;
const EXAMPLE = { srt: '00:00:01,000 --> 00:00:02,500', vtt: '00:01.000 --> 00:02.500' };

export function parseCues(file: SourceFile, dialect: Dialect): Cue[] {
  const cues: Cue[] = [];
  const expectedTimes = `expected the times of a cue, such as "${EXAMPLE[dialect]}"`;
  /** What the last line that was not blank belongs to. */
  let within: 'nothing' | 'header' | 'comment' | 'cue' = 'nothing';
  /** The line before this one: `spaces` is text to WebVTT, as YouTube's files rely on, and blank to people. */
  let before: Blankness = 'empty';

  for (const [line, next] of withNextLine(file.text)) {
    const { text } = line;
    const previous: Blankness = before;
    before = text.trim() ? 'text' : text && previous !== 'empty' ? 'spaces' : 'empty';
    if (before !== 'text') continue;
    const timing = TIMING.exec(text);
    if (dialect === 'vtt' && within === 'nothing') {
      if (!VTT_HEADER.test(text)) throw malformed(file, dialect, line, 'the first line must be "WEBVTT"');
      within = 'header';
    } else if (timing) {
      cues.push({ from: secondsOf(timing[1]!), to: secondsOf(timing[2]!), lines: [] });
      within = 'cue';
    } else if (TIMING.test(next) && (previous !== 'text' || (dialect === 'srt' && NUMBER.test(text)))) {
      continue; // The name or number of the next cue.
    } else if (dialect === 'vtt' && previous === 'empty' && VTT_BLOCK.test(text)) {
      within = 'comment';
    } else if (BROKEN_TIMING.test(text) && within !== 'comment' && (previous !== 'text' || endsInNumber(cues))) {
      throw malformed(file, dialect, line, expectedTimes);
    } else if (within === 'nothing' || (dialect === 'vtt' && previous === 'empty')) {
      const isId = BROKEN_TIMING.test(next) || (NUMBER.test(text) && next !== '');
      throw malformed(file, dialect, isId ? { start: nextStart(file, line), text: next } : line, expectedTimes);
    } else if (within === 'cue') {
      // Players of SRT read on past a blank line, up to the next cue.
      cues.at(-1)!.lines.push(line);
    }
  }
  return cues;
}

function endsInNumber(cues: readonly Cue[]): boolean {
  return NUMBER.test(cues.at(-1)?.lines.at(-1)?.text ?? '');
}

function nextStart({ text }: SourceFile, line: Line): number {
  const end = line.start + line.text.length;
  return end + (text.startsWith('\r\n', end) ? 2 : 1);
}

function* withNextLine(source: string): Generator<[line: Line, next: string]> {
  let line: Line | undefined;
  for (const { index, 1: text = '' } of source.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    if (line) yield [line, text];
    line = { start: index, text };
  }
}

function secondsOf(time: string): number {
  const [, hours = 0, minutes, seconds, fraction = 0] = TIME.exec(time) ?? [];
  return Number(hours) * 3600 + Number(minutes) * 60 + Number(`${seconds}.${fraction}`);
}

function malformed(file: SourceFile, dialect: Dialect, { start }: Line, reason: string): GatewayError {
  const { line, column } = file.placeAt(start);
  const message = `This is not valid ${dialect === 'srt' ? 'SRT' : 'WebVTT'} at line ${line}, column ${column}: ${reason}.`;
  return new GatewayError('malformed_document', message, { line, column });
}
