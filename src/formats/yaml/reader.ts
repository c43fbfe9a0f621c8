import { treeReader } from '../data/read-tree.js';
import { scanYaml } from './scan-yaml.js';

export const read = treeReader((source) => scanYaml(source));
