// Bundles the console into one script and one style sheet, which the gateway serves as one page.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf } from './licences.js';

const outdir = 'dist/src/console';
const { metafile } = await build({
  entryPoints: ['src/console/main.tsx', 'src/console/styles/main.css'],
  entryNames: '[name]',
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  target: 'es2023',
});

writeFileSync(`${outdir}/LICENSES.txt`, licencesOf(metafile));
