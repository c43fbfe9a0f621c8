import { keyedTree } from '../data/keyed/keyed-tree.js';
import { scanYaml } from './scan-yaml.js';

export const keyed = keyedTree('yaml', (source) => scanYaml(source));
