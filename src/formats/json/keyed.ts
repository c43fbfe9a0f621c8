import { keyedTree } from '../data/keyed/keyed-tree.js';
import { scanJson } from './scan-json.js';

// The name lets a locale file have trailing commas, which its loader may well allow.
export const keyed = keyedTree('json', (source) => scanJson(source, { filename: '.jsonc' }));
