import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// Imports run one way. Each folder lists the others that it may use; anyone may use core and messages.
const MAY_IMPORT = {
  core: [],
  messages: [],
  documents: [],
  splitting: [],
  providers: [],
  system: [],
  redis: ['system'],
  webhooks: ['redis'],
  config: ['system', 'redis', 'providers', 'webhooks'],
  jobs: ['redis', 'webhooks', 'splitting', 'documents', 'providers'],
  store: ['redis', 'jobs'],
  catalogs: ['redis', 'store', 'jobs'],
  datasets: ['redis', 'store', 'jobs'],
  http: ['system', 'redis', 'config', 'catalogs', 'datasets', 'store', 'jobs', 'webhooks', 'documents', 'providers'],
  client: [],
  console: ['client', 'documents'],
  cli: ['system', 'client', 'app', 'config', 'documents'],
};
const TAKES_TYPES_FROM_ANYWHERE = ['client', 'console', 'cli'];

function oneWayImports([folder, allowed]) {
  const forbidden = [...Object.keys(MAY_IMPORT), 'app'].filter(
    (other) => ![folder, 'core', 'messages', ...allowed].includes(other),
  );
  const pattern = {
    regex: `^(\\.\\./)+(src/)?(${forbidden.join('|')})(/|\\.js$)`,
    allowTypeImports: TAKES_TYPES_FROM_ANYWHERE.includes(folder),
    message: `Imports run one way: ${folder} may use ${['core', 'messages', ...allowed].join(', ')}.`,
  };
  return {
    files: [folder === 'providers' ? 'providers/**' : `src/${folder}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [pattern] }] },
  };
}

export default defineConfig(
  { ignores: ['dist', 'coverage'] },
  js.configs.recommended,
  {
    files: ['src/**/*.{ts,tsx}', 'providers/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-non-null-assertion': 'off',
    },
  },
  { files: ['test/**/*.ts', 'bench/**/*.ts'], extends: [tseslint.configs.recommended] },
  { files: ['**/*.{js,mjs,cjs}'], languageOptions: { globals: globals.node } },
  Object.entries(MAY_IMPORT).map(oneWayImports),
);
