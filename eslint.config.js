import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

// Imports run one way. Each folder lists the others that it may use; anyone may use core and messages.
const MAY_IMPORT = {
  core: [],
  messages: [],
  formats: [],
  'locale-files': ['formats'],
  providers: [],
  engines: ['providers'],
  pipeline: ['providers', 'engines'],
  runtime: [],
  redis: ['runtime'],
  blobs: ['runtime', 'redis'],
  migrations: ['redis', 'jobs', 'pipeline'],
  memory: ['redis', 'pipeline', 'engines'],
  corrections: ['runtime', 'redis', 'pipeline', 'formats'],
  glossaries: ['redis', 'pipeline', 'formats'],
  webhooks: ['runtime', 'redis'],
  usage: ['runtime', 'redis', 'webhooks', 'engines', 'providers'],
  backup: ['runtime', 'redis', 'blobs', 'migrations', 'config'],
  keys: ['redis'],
  config: ['runtime', 'redis', 'keys', 'blobs', 'engines', 'webhooks', 'usage'],
  jobs: [
    'runtime',
    'redis',
    'corrections',
    'glossaries',
    'blobs',
    'webhooks',
    'usage',
    'memory',
    'pipeline',
    'formats',
    'providers',
    'engines',
  ],
  collections: ['runtime', 'redis', 'jobs', 'usage'],
  catalogs: [
    'runtime',
    'redis',
    'corrections',
    'glossaries',
    'collections',
    'jobs',
    'engines',
    'formats',
    'locale-files',
  ],
  datasets: ['runtime', 'redis', 'collections', 'jobs', 'formats'],
  http: [
    'runtime',
    'redis',
    'corrections',
    'glossaries',
    'config',
    'keys',
    'catalogs',
    'locale-files',
    'datasets',
    'collections',
    'jobs',
    'webhooks',
    'usage',
    'formats',
    'providers',
    'engines',
  ],
  client: [],
  console: ['client', 'locale-files', 'formats'],
  cli: ['runtime', 'client', 'app', 'backup', 'config', 'keys', 'locale-files', 'formats'],
};
const TAKES_TYPES_FROM_ANYWHERE = ['client', 'console', 'cli'];

function oneWayImports([folder, allowed]) {
  const forbidden = [...Object.keys(MAY_IMPORT), 'app']
    .filter((other) => ![folder, 'core', 'messages', ...allowed].includes(other))
    // A folder's own file may have another folder's name, as collections/keys.ts has.
    .map((other) => (other === 'app' ? 'app(\\.js$|/)' : `${other}/`));
  const pattern = {
    regex: `^(\\.\\./)+(src/)?(${forbidden.join('|')})`,
    allowTypeImports: TAKES_TYPES_FROM_ANYWHERE.includes(folder),
    message: `Imports run one way: ${folder} may use ${['core', 'messages', ...allowed].join(', ')}.`,
  };
  const insideJobs = {
    regex: '^(\\.\\./)+jobs/(?!index\\.js$)',
    allowTypeImports: pattern.allowTypeImports,
    message: 'jobs/index.ts is the only way into jobs.',
  };
  return {
    files: [folder === 'providers' ? 'providers/**' : `src/${folder}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [pattern, insideJobs] }] },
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
