import { availableParallelism } from 'node:os';
import config from '../../jest.config.js';
import { startsProcesses, testFiles } from './kinds.js';

export default {
  ...config,
  rootDir: '../..',
  testMatch: testFiles().filter((file) => !startsProcesses(file)),
  // Few of these wait.
  maxWorkers: availableParallelism() + 1,
};
