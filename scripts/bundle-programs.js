// Puts all the programs into one script, and replaces each compiled program with a few lines that run it from there.
// Node takes three times as long to load a thousand small files, and V8 can cache what it compiles of a script.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { build, transform } from 'esbuild';
import { licencesOf } from './licences.js';

const BUNDLE = 'dist/bundle/programs.js';
const LOADER = 'dist/src/app/load-bundle.js';
const COMMAND = 'src/cli/main.ts';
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

const compiledPathOf = (source) => join('dist', relative('.', source).replace(/\.ts$/, '.js'));

const prepareSources = {
  name: 'prepare-sources',
  setup({ onLoad }) {
    onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      // A module finds its Lua scripts and the console beside its compiled file, wherever its code ends up.
      const location = `new URL(${JSON.stringify(relative(dirname(BUNDLE), compiledPathOf(path)))}, BUNDLE_URL).href`;
      const contents = readFileSync(path, 'utf8').replaceAll('import.meta.url', location);
      if (!/String\.raw`[^`]*\P{ASCII}/u.test(contents)) return { contents, loader: 'ts' };
      // In a raw template, `toAscii` would change the text. So the templates become ordinary strings first.
      const options = { loader: 'ts', sourcefile: path, supported: { 'template-literal': false } };
      return { contents: (await transform(contents, options)).code };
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

/** esbuild leaves other characters in comments and regular expressions, and one would double the script in memory. */
function toAscii(code) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return code.replace(/\\\\|\\?([\x80-\uffff])/g, (match, unit) => (unit ? escape(unit) : match));
}

/** The function that src/app/load-bundle.ts calls. */
function asFunction(code) {
  const body = code.replace(/(?<=await\s)import\(|(?<![.\w])import\((?=\s*")/g, 'importOutside(');
  return `(function (require, BUNDLE_URL, importOutside) { 'use strict'; const exports = {};\n${body}\nreturn exports; })`;
}

async function exportsOf(program) {
  const { metafile } = await build({ entryPoints: [program], format: 'esm', metafile: true, write: false });
  return Object.values(metafile.outputs)[0].exports;
}

async function writeStarter(program, buildId) {
  const path = compiledPathOf(program);
  const pathTo = (file) => JSON.stringify(relative(dirname(path), file).replace(/^(?!\.)/, './'));
  const args = [`new URL(${pathTo(BUNDLE)}, import.meta.url)`, `"${buildId}"`, JSON.stringify(program)];
  const lines = [
    ...(program === COMMAND ? ['#!/usr/bin/env node'] : []),
    `import { loadProgram } from ${pathTo(LOADER)};`,
    `const program = loadProgram(${args.join(', ')}${program === COMMAND ? ', process.argv[2]' : ''});`,
    ...(await exportsOf(program)).map(
      (name) => `export ${name === 'default' ? name : `const ${name} =`} program.${name};`,
    ),
  ];
  writeFileSync(path, `${lines.join('\n')}\n`);
}

// An operator's module must throw the same `ProviderError` that the gateway catches.
const programs = [COMMAND, 'providers/provider.ts', ...startedPrograms()];
const { metafile, outputFiles } = await build({
  // A module runs only once a program, or an import(), asks for it.
  stdin: {
    contents: programs.map((path) => `exports["${path}"] = () => require("./${path}");`).join('\n'),
    resolveDir: '.',
  },
  bundle: true,
  format: 'cjs',
  define: {
    'import.meta.url': 'BUNDLE_URL',
    // That add-on speeds up unpacking, and BullMQ only packs.
    'process.env.MSGPACKR_NATIVE_ACCELERATION_DISABLED': '"true"',
  },
  platform: 'node',
  // Names stay, for stack traces and profiles.
  minifyWhitespace: true,
  lineLimit: 120,
  target: 'node20',
  // The first two load files of their own. BullMQ names the third, for a backend that is not used.
  external: ['piscina', 'msgpackr-extract', 'pg'],
  mainFields: ['module', 'main'],
  plugins: [prepareSources, leaveLazyPackages],
  metafile: true,
  write: false,
});

const script = asFunction(toAscii(outputFiles[0].text));
mkdirSync(dirname(BUNDLE), { recursive: true });
writeFileSync(BUNDLE, script);
writeFileSync(join(dirname(BUNDLE), 'LICENSES.txt'), licencesOf(metafile));
const buildId = hash('sha1', script);
for (const program of programs) await writeStarter(program, buildId);
