import { languageRewrites, metaCharsetRewrites, xmlEncodingRewrites } from '../declarations.js';
import type { DocumentOptions } from '../document.js';
import type { Reading } from '../segments/segmenter.js';
import type { SplicedDocument } from '../spliced-document.js';
import { jobNames, type StartTag, wordSet } from '../tags.js';
import { CDATA, Walker } from '../walker.js';
import { enterElement } from './enter-element.js';
import { scanHtml, VOID } from './scan-html.js';
import { HTML_TEXT } from './syntaxes.js';
import { BLOCKS, holdsRawText, treatmentOf } from './vocabulary.js';

/** HTML lets an author leave these end tags out. */
const OPTIONAL_END = wordSet(
  'body caption colgroup dd dt head html li optgroup option p rb rp rt tbody td tfoot th thead tr',
);
const OPTIONAL_START = wordSet('body colgroup head html tbody');

interface Observer {
  startTag(tag: StartTag, translated: boolean): void;
  unbalanced(offset: number): void;
}

export function readHtml(document: SplicedDocument): void {
  const { source, options } = document;
  const { rewrites } = document.splices;
  let rootSeen = false;
  let unbalanced = 0;
  let firstUnbalanced = Infinity;

  rewrites.push(...xmlEncodingRewrites(source));
  walkHtml(document, options, {
    startTag(tag, translated) {
      if (tag.name === 'meta') rewrites.push(...metaCharsetRewrites(source, tag));
      if (tag.name !== 'html' || rootSeen) return;
      rootSeen = true;
      if (translated && options.updateLang !== false) rewrites.push(...languageRewrites(source, tag, true));
    },
    unbalanced(offset) {
      unbalanced++;
      firstUnbalanced = Math.min(firstUnbalanced, offset);
    },
  });

  if (unbalanced === 0 || options.repairHtml) return;
  const subject = unbalanced === 1 ? 'A tag has no partner and was' : `${unbalanced} tags have no partner and were`;
  document.warnings.push({
    code: 'unbalanced_html',
    message: `${subject} left as written. Set "repairHtml" to true to insert the missing tags.`,
    ...document.placeAt(firstUnbalanced),
  });
}

/** Finds the segments of a page, or of HTML that another document holds. */
export function walkHtml(reading: Reading, options: DocumentOptions, observer?: Observer): void {
  const walker = new Walker(reading, HTML_TEXT);
  const { skipElements } = jobNames(options);
  let inRawText = false;
  scanHtml(reading.source, {
    enter(tag, namespace) {
      const treatment = treatmentOf(tag.name, tag, namespace);
      if (skipElements.has(tag.name)) treatment.content = 'skipped';
      inRawText = namespace === 'html' && holdsRawText(tag.name);
      const translated = enterElement(walker, tag, treatment, options, tag.name);
      observer?.startTag(tag, translated);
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
    comment: (start, end) => walker.markup(start, end),
  });
  walker.boundary();
}
