// Replaces each compiled program with a bundle. Node takes three times as long to load a thousand small files,
// and every command, gateway and worker thread would pay for that.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { licencesOf } from './licences.js';

const CHUNKS = 'dist/bundle';
const NAMED_PROGRAM = /new URL\('([^']+)\.js', import\.meta\.url\)/g;

/** The files that the source starts as a thread or a process. */
function startedPrograms() {
  const sources = readdirSync('src', { recursive: true }).filter((name) => name.endsWith('.ts'));
  return sources.flatMap((name) =>
    [...readFileSync(join('src', name), 'utf8').matchAll(NAMED_PROGRAM)].map(([, path]) =>
      join('src', dirname(name), `${path}.ts`),
    ),
  );
}

/** A module finds its Lua scripts and the console beside its compiled file, wherever its code ends up. */
const keepLocations = {
  name: 'keep-locations',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const compiled = relative('.', path).replace(/\.ts$/, '.js');
      const location = `new URL(${JSON.stringify(compiled)}, DIST_URL).href`;
      return { contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', location), loader: 'ts' };
    });
  },
};

/** A package that is loaded on demand does not slow the start, so it is left where it is. */
const leaveLazyPackages = {
  name: 'leave-lazy-packages',
  setup({ onResolve }) {
    onResolve({ filter: /^[^.]/ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : undefined));
  },
};

const { metafile, outputFiles } = await build({
  // An operator's module must throw the same `ProviderError` that the gateway catches.
  entryPoints: ['src/cli/main.ts', 'providers/provider.ts', ...startedPrograms()],
  outbase: '.',
  outdir: 'dist',
  chunkNames: `${relative('dist', CHUNKS)}/[name]-[hash]`,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // The first two load files of their own. BullMQ names the third, for a backend that is not used.
  external: ['piscina', 'msgpackr-extract', 'pg'],
  mainFields: ['module', 'main'],
  plugins: [keepLocations, leaveLazyPackages],
  metafile: true,
  write: false,
});

mkdirSync(CHUNKS, { recursive: true });
for (const { path, text } of outputFiles) {
  const header = [
    "import { createRequire as createBundleRequire } from 'node:module';",
    'const require = createBundleRequire(import.meta.url);',
    `const DIST_URL = new URL('${relative(dirname(path), resolve('dist'))}/', import.meta.url);`,
  ];
  writeFileSync(
    path,
    text.replace(/^(#!.*\n)?/, (shebang) => `${shebang}${header.join('\n')}\n`),
  );
}
writeFileSync(`${CHUNKS}/LICENSES.txt`, licencesOf(metafile));
