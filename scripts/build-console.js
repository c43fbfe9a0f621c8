// Bundles the console into one script and one style sheet, which the gateway serves as one page, and likewise the API
// reference.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { licencesOf } from './licences.js';

const outdir = 'dist/src/console';
const { metafile } = await build({
  entryPoints: [
    { in: 'src/console/main.tsx', out: 'main' },
    { in: 'src/console/styles/main.css', out: 'main' },
    { in: 'src/console/reference/main.ts', out: 'reference/start' },
    { in: 'src/console/reference/main.css', out: 'reference/main' },
  ],
  outdir,
  bundle: true,
  minify: true,
  metafile: true,
  target: 'es2023',
});

// Swagger UI comes bundled. It is kept as it is sent, at under a third of its size.
const swagger = (name) => readFileSync(`node_modules/swagger-ui-dist/${name}`, 'utf8');
const start = `${outdir}/reference/start.js`;
writeFileSync(
  `${outdir}/reference/viewer.js.gz`,
  gzipSync(`${swagger('swagger-ui-bundle.js')}\n;${readFileSync(start)}`),
);
rmSync(start);

const notices = [licencesOf(metafile), swagger('NOTICE'), swagger('swagger-ui-bundle.js.LICENSE.txt')];
writeFileSync(`${outdir}/LICENSES.txt`, notices.join('\n\n'));
