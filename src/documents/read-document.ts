import type { Document, DocumentOptions, Format } from './document.js';
import { readHtml } from './html/read-html.js';
import { repairHtml } from './html/repair-html.js';
import { SplicedDocument } from './spliced-document.js';
import { readText } from './text/read-text.js';
import { readXml } from './xml/read-xml.js';

const READERS = { text: readText, html: readHtml, xml: readXml };

/** Finds the segments of one item. Pass the same `options` object for every item of a job: it is prepared once. */
export function readDocument(source: string, format: Format, options: DocumentOptions): Document {
  const byteOrderMark = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  let content = source.slice(byteOrderMark.length);
  if (format === 'html' && options.repairHtml) content = repairHtml(content);
  const document = new SplicedDocument(content, options, byteOrderMark);
  READERS[format](document);
  document.splices.sort();
  return document;
}
