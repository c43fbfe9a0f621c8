import { treeReader } from '../data/read-tree.js';
import { scanJson } from './scan-json.js';

export const read = treeReader(scanJson);
