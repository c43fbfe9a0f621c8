import { type Reading, Segmenter } from '../kit/segments/segmenter.js';
import { firstMatch, KEPT_CONTROL, type Syntax } from '../kit/syntax.js';
import { findMailHeaders } from './mail-headers.js';
import { findSoftWraps, type Line } from './soft-wraps.js';

const PLAIN_TEXT: Syntax = {
  // The quotation marks of an e-mail belong to the wrap before them.
  escapes: /[\r\n][ \t]*(?:>+[ \t]+){1,20}/g,
  unescape: () => '\n',
  escape: (text) => text,
  plain: true,
};

const CUE_TIMES = /\d\d:\d\d[.,]\d{3} --> \d[^\r\n]*/;
/** SubRip and WebVTT, whose cues have settings and tags. */
const SUBTITLES: Syntax = {
  ...PLAIN_TEXT,
  escapes: new RegExp(String.raw`^WEBVTT\b|${CUE_TIMES.source}|</?[a-z][^<>\r\n]{0,200}>|\{\\[^{}]{1,200}\}`, 'g'),
  unescape: () => KEPT_CONTROL,
};

const LINE_END = /\r\n?|\n/g;
const LEAD = /^([ \t]*(?:>+[ \t]+|>+$){0,20})([-*+•◦▪‣][ \t]+(?:\[[ xX]\] )?|#{1,6} )?/;
/** A paragraph longer than this is judged in stretches, so that a list of millions is never held line by line. */
const LINES_JUDGED_TOGETHER = 1000;

export function readText(reading: Reading, escape?: Syntax['escape']): void {
  const { source } = reading;
  const syntax = CUE_TIMES.test(source.slice(0, 1024)) ? SUBTITLES : PLAIN_TEXT;
  const segmenter = new Segmenter(reading, escape ? { ...syntax, escape } : syntax);
  let lines: Line[] = [];
  let segmentStart = -1;

  const endSegment = (end: number): void => {
    segmenter.text(segmentStart, end);
    segmenter.boundary();
    segmentStart = -1;
  };
  const readLines = (paragraphEnds: boolean): void => {
    const splitLines = reading.options?.splitLines;
    const soft =
      splitLines === undefined ? findSoftWraps(lines) : lines.slice(1).map(({ bullet }) => !splitLines && !bullet);
    const undecided = paragraphEnds ? [] : [lines.pop()!];
    lines.forEach((line, index) => {
      if (segmentStart < 0) segmentStart = line.start;
      if (!soft[index]) endSegment(line.end);
    });
    lines = undecided;
  };

  const headers = findMailHeaders(source);
  if (headers?.subject) {
    segmentStart = headers.subject[0];
    endSegment(headers.subject[1]);
  }
  for (let start = headers?.end ?? 0; start < source.length;) {
    const lineEnd = firstMatch(LINE_END, source, start);
    const end = lineEnd?.index ?? source.length;
    const raw = source.slice(start, end);
    const { 0: lead, 1: quotation = '', 2: bullet = '' } = LEAD.exec(raw)!;
    const text = raw.slice(lead.length).trim();
    const quoteDepth = quotation.includes('>') ? quotation.split('>').length - 1 : 0;
    if (text) lines.push({ start: start + lead.length, end, text, bullet, quoteDepth });
    if (!text || lines.length === LINES_JUDGED_TOGETHER) readLines(!text);
    start = end + (lineEnd?.[0].length ?? 0);
  }
  readLines(true);
}
