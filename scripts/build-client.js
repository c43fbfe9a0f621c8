// Builds src/client into dist/client, which is the package transplice-client. It runs after the compiler, whose
// declarations it reads. The little that the client takes from other packages is bundled, so it has no dependencies.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { format } from 'prettier';
import { flattenTypes } from './flatten-types.js';
import { licencesOf } from './licences.js';

const outdir = 'dist/client';
const write = (name, text) => writeFileSync(`${outdir}/${name}`, text);
rmSync(outdir, { recursive: true, force: true });

const common = {
  entryPoints: ['src/client/index.ts'],
  outdir,
  bundle: true,
  // So that an import of one of Node's modules fails here, and not in a user's bundler.
  platform: 'browser',
  target: 'es2022',
  metafile: true,
};
const { metafile } = await build({ ...common, format: 'esm', splitting: true });
await build({ ...common, format: 'cjs', outExtension: { '.js': '.cjs' } });

const flat = flattenTypes('dist/src/client/index.d.ts')
  // The same type, written so that compilers before TypeScript 5.7 read it too.
  .replaceAll('Uint8Array<ArrayBuffer>', "ReturnType<Uint8Array['slice']>");
const types = `/// <reference lib="es2020" />\n\n${flat}`;
write('index.d.cts', await format(types, { parser: 'typescript', singleQuote: true, printWidth: 120 }));
// The types are declared once, as CommonJS, because an ES module can import that and not the other way round.
write('index.d.ts', "export * from './index.cjs';\n");

const { version, license, engines, keywords } = JSON.parse(readFileSync('package.json', 'utf8'));
const manifest = {
  name: 'transplice-client',
  version,
  description: 'The client of Transplice, a self-hosted translation gateway, for Node.js and browsers.',
  license,
  keywords,
  engines,
  type: 'module',
  sideEffects: false,
  main: './index.cjs',
  module: './index.js',
  types: './index.d.cts',
  exports: {
    '.': {
      import: { types: './index.d.ts', default: './index.js' },
      require: { types: './index.d.cts', default: './index.cjs' },
    },
    './package.json': './package.json',
  },
};
write('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
write('LICENSES.txt', licencesOf(metafile));
copyFileSync('LICENSE', `${outdir}/LICENSE`);
write(
  'README.md',
  `# ${manifest.name}

${manifest.description}

\`\`\`js
import { TranspliceClient } from '${manifest.name}';

const client = new TranspliceClient({ url: 'http://127.0.0.1:8080' });
const job = await client.translate({ text: 'Good morning', from: 'en', to: 'es' });
console.log(job.translations.es);
\`\`\`

Its manual is docs/client.md in Transplice.
`,
);
