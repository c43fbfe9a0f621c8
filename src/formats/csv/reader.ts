import type { Reader } from '../format.js';
import { readSpliced } from '../kit/spliced-document.js';
import { findContexts, readCsv } from './read-csv.js';

export const read: Reader = (source, options) =>
  readSpliced(source, options, { read: readCsv, findContexts: (content) => findContexts(content, options) });
