import type { Reader } from '../format.js';
import { readSpliced } from '../kit/spliced-document.js';
import { readText } from './read-text.js';

export const read: Reader = (source, options) => readSpliced(source, options, { read: readText });
