import { basename } from 'node:path';
import Sequencer from '@jest/test-sequencer';
import { startsProcesses } from './kinds.js';

const LONGEST = ['chaos', 'crashes', 'pipeline', 'throttling', 'extremes', 'slow-requests'].map(
  (name) => `${name}.test.ts`,
);

function rank({ path }) {
  return LONGEST.includes(basename(path)) ? 0 : startsProcesses(path) ? 1 : 2;
}

/** Long files start first, so that none runs alone at the end. Jest learns this only from an earlier run, which CI lacks. */
export default class LongestFirst extends Sequencer {
  sort(tests) {
    return super.sort(tests).sort((one, other) => rank(one) - rank(other));
  }
}
