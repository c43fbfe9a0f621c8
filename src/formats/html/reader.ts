import type { Reader } from '../format.js';
import { readSpliced } from '../kit/spliced-document.js';
import { findContexts } from './find-contexts.js';
import { readHtml } from './read-html.js';
import { repairHtml } from './repair-html.js';

export const read: Reader = (source, options) =>
  readSpliced(source, options, { prepare: options.repairHtml ? repairHtml : undefined, read: readHtml, findContexts });
