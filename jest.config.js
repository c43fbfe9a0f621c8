import { availableParallelism } from 'node:os';

export default {
  roots: ['test'],
  testMatch: ['**/*.test.ts'],
  testEnvironment: './test/support/environment.js',
  setupFiles: ['./test/support/load-sniffer.ts'],
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': '$1' },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2022', parser: { syntax: 'typescript' } } }] },
  // Most tests spend more time waiting than computing.
  maxWorkers: Math.min(3 * availableParallelism(), 12),
  testSequencer: './test/support/sequencer.js',
  // On a busy machine, a worker with nothing left open can take longer than Jest's half second to exit.
  workerGracefulExitTimeout: 10_000,
  // Tests wait for outcomes; this only bounds one that never comes.
  testTimeout: 120_000,
};
