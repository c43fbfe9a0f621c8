import type { Reader } from '../format.js';
import { readSpliced } from '../kit/spliced-document.js';
import { findContexts } from './find-contexts.js';
import { readXml } from './read-xml.js';

export const read: Reader = (source, options) => readSpliced(source, options, { read: readXml, findContexts });
