import { MessageError } from '../../../messages/message.js';
import { walkHtml } from '../../html/read-html.js';
import { walkMarkdown } from '../../markdown/walk-markdown.js';
import { readText } from '../../text/read-text.js';
import { embed, type Span } from '../embedding.js';
import type { MarkupReading } from '../markup-reading.js';
import type { Syntax } from '../syntax.js';
import { readMessage } from './read-message.js';
import { kindOf, type ValueKind } from './value-kind.js';

export interface ValueOptions {
  /** By default the value's own look decides. */
  kind?: ValueKind;
  /** The language that the document says it is in, for a job that names none. */
  from?: string;
}

/** Finds the segments of one string of a document, which `outer` spells: a JSON value, a CSV cell, a `msgid`. */
export function readValue(around: MarkupReading, span: Span, outer: Syntax, options: ValueOptions = {}): void {
  walkValue(embed(around, span, outer), options);
}

/** The same, for a value that has been embedded already. */
export function walkValue(value: MarkupReading, { kind = kindOf(value.source), from }: ValueOptions = {}): void {
  from = value.options.from ?? from;
  if (kind === 'html') walkHtml(value, from);
  else if (kind === 'markdown') walkMarkdown(value);
  else if (kind === 'icu' && value.options.protectPlaceholders !== false) walkIcu(value, from);
  else readText(value);
}

function walkIcu(value: MarkupReading, from = 'en'): void {
  const { source, options } = value;
  const direction = { syntax: 'icu', pluralType: 'cardinal', from, to: value.askTarget() ?? from } as const;
  const text = source.trim();
  const start = source.length - source.trimStart().length;
  try {
    const { segments, write } = readMessage({ text }, direction, options);
    value.addRewrite({
      start,
      end: start + text.length,
      segments,
      write(_target, translations) {
        const written = write(translations).text;
        return written === text ? undefined : written;
      },
    });
  } catch (error) {
    if (!(error instanceof MessageError)) throw error;
    value.withhold('plural_forms_kept', start);
    readText(value);
  }
}
