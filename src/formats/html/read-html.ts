import { metaCharsetRewrites, xmlEncodingRewrites } from '../kit/declarations.js';
import { type MarkupReading, markupReading } from '../kit/markup-reading.js';
import type { SplicedDocument } from '../kit/spliced-document.js';
import { jobNames, type StartTag, wordSet } from '../kit/tags.js';
import { CDATA, type Treatment } from '../kit/walker.js';
import type { WithheldText } from '../kit/withheld-text.js';
import { readText } from '../text/read-text.js';
import { BLOCKS } from './blocks.js';
import { shownByOutlook, treatmentInOutlook } from './conditional-comments.js';
import { ElementWalker } from './element-walker.js';
import { formEncodingRewrites } from './forms.js';
import { SourceLanguage } from './language/source-language.js';
import { scanHtml, VOID } from './scanner/scan-html.js';
import { HTML_TEXT } from './syntaxes.js';
import { refuseProgram } from './templates/components.js';
import { escapeOnlyMarkup, isTextTemplate } from './templates/text-templates.js';
import { holdsRawText, type Namespace, treatmentOf } from './vocabulary.js';

/** HTML lets an author leave these end tags out. */
const OPTIONAL_END = wordSet(
  'body caption colgroup dd dt head html li optgroup option p rb rp rt rtc tbody td tfoot th thead tr',
);
const OPTIONAL_START = wordSet('body colgroup head html tbody');

interface Observer {
  startTag(tag: StartTag): void;
  unbalanced(offset: number): void;
}

export function readHtml(document: SplicedDocument, withheld: WithheldText): void {
  const { source, options } = document;
  refuseProgram(source);
  if (isTextTemplate(source)) return readText(document, escapeOnlyMarkup);
  const { rewrites } = document.splices;
  let formerEncoding: string | undefined;
  let unbalanced = 0;
  let firstUnbalanced = Infinity;

  rewrites.push(...xmlEncodingRewrites(source));
  walkHtml(markupReading(document, withheld), options.from, {
    startTag(tag) {
      if (tag.name === 'form' && formerEncoding) rewrites.push(...formEncodingRewrites(source, tag, formerEncoding));
      if (tag.name !== 'meta') return;
      for (const rewrite of metaCharsetRewrites(source, tag)) {
        rewrites.push(rewrite);
        formerEncoding ??= source.slice(rewrite.start, rewrite.end);
      }
    },
    unbalanced(offset) {
      unbalanced++;
      firstUnbalanced = Math.min(firstUnbalanced, offset);
    },
  });

  withheld.warn(document);
  if (unbalanced === 0) return;
  const subject = unbalanced === 1 ? 'A tag has no partner and was' : `${unbalanced} tags have no partner and were`;
  const advice = options.repairHtml
    ? 'No tag can safely be inserted there, as across the branches of a template.'
    : 'Set "repairHtml" to true to insert the missing tags.';
  document.warnings.push({
    code: 'unbalanced_html',
    message: `${subject} left as written. ${advice}`,
    ...document.placeAt(firstUnbalanced),
  });
}

/** Finds the segments of a page, or of HTML that another document holds. */
export function walkHtml(reading: MarkupReading, from: string | undefined, observer?: Observer): void {
  walk(reading, from, (tag, namespace) => treatmentOf(tag.name, tag, namespace), observer);
}

/** Finds the segments of a comment, if it is one that Outlook shows. */
export function walkComment(reading: MarkupReading, start: number, end: number, language: SourceLanguage): void {
  const shown = shownByOutlook(reading, start, end);
  if (shown) walk(shown, language.language, (tag, namespace) => treatmentInOutlook(shown.source, tag, namespace));
}

function walk(
  reading: MarkupReading,
  from: string | undefined,
  treat: (tag: StartTag, namespace: Namespace) => Treatment,
  observer?: Observer,
): void {
  const { source, options } = reading;
  const language = new SourceLanguage(source, from, (listener) =>
    scanHtml(source, { ...listener, abandon: listener.leave, cdata: listener.text, strayEndTag() {}, comment() {} }),
  );
  const walker = new ElementWalker(reading, HTML_TEXT, language);
  const { skipElements } = jobNames(options);
  let inRawText = false;
  scanHtml(source, {
    enter(tag, namespace) {
      const treatment = treat(tag, namespace);
      if (skipElements.has(tag.name)) treatment.content = 'skipped';
      inRawText = namespace === 'html' && holdsRawText(tag.name);
      walker.enterElement(tag, treatment, tag.name);
      observer?.startTag(tag);
    },
    leave(start, end) {
      inRawText = false;
      walker.leave(start, end);
    },
    abandon({ name, start }, offset) {
      if (!OPTIONAL_END.has(name)) observer?.unbalanced(start);
      walker.abandon(offset);
    },
    strayEndTag(name, start, end) {
      if (!OPTIONAL_START.has(name) && !VOID.has(name)) observer?.unbalanced(start);
      if (BLOCKS.has(name) || name === 'br') walker.boundary();
      else walker.markup(start, end);
    },
    text(start, end) {
      if (!inRawText) walker.text(start, end, HTML_TEXT);
    },
    cdata: (start, end) => walker.cdata(start, end, CDATA, HTML_TEXT),
    comment(start, end) {
      walker.markup(start, end);
      if (walker.translating) walkComment(reading, start, end, language);
    },
  });
  walker.boundary();
}
