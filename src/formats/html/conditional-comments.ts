import { embed } from '../kit/embedding.js';
import type { MarkupReading } from '../kit/markup-reading.js';
import type { Syntax } from '../kit/syntax.js';
import type { StartTag } from '../kit/tags.js';
import type { Treatment } from '../kit/walker.js';
import { type Namespace, treatmentOf } from './vocabulary.js';

const OPENING = /^<!--\s?\[if\b([^\]<>]{1,200})\]>/i;
const CLOSING = /<!\[endif\]\s{0,9}-->$/i;
const FOR_OFFICE = /\b(?:mso|vml)\b/i;
/** Word keeps the codes of its fields, such as `PAGEREF`, under this condition. */
const FOR_FIELDS = /supportFields/i;
/** Settings and equations. A paragraph and a content control are the two that hold text to be read. */
const OFFICE_DATA = /^(?!o:p$|w:sdt$)(?:o|w|x|m|mso):/;

/** Two hyphens in a row could end the comment, and XML forbids them there. The source may have one on either side. */
const IN_COMMENT: Syntax = { escape: (text) => text.replace(/^-|-(?=-|$)/g, '&#45;') };

/** The markup that Outlook shows in place of `<!--[if mso]>…<![endif]-->`, or undefined for any other comment. */
export function shownByOutlook(reading: MarkupReading, start: number, end: number): MarkupReading | undefined {
  const comment = reading.source.slice(start, end);
  const opening = OPENING.exec(comment);
  if (!opening || !FOR_OFFICE.test(opening[1]!) || FOR_FIELDS.test(opening[1]!)) return undefined;
  const closing = CLOSING.exec(comment);
  return closing ? embed(reading, [start + opening[0].length, start + closing.index], IN_COMMENT) : undefined;
}

/** Outlook also knows VML, in which buttons and backgrounds are drawn, and Office's own elements. */
export function treatmentInOutlook(source: string, tag: StartTag, namespace: Namespace): Treatment {
  const treatment = treatmentOf(tag.name, tag, namespace);
  // To HTML, `<w:anchorlock/>` stays open, so skipping it would skip the text after it.
  if (OFFICE_DATA.test(tag.name) && !source.startsWith('/>', tag.end - 2))
    return { layout: 'aside', content: 'skipped' };
  return tag.name.startsWith('v:') ? { ...treatment, layout: 'block' } : treatment;
}
