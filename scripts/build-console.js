// Bundles the console into one script and one style sheet, which the gateway serves as one page.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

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

// The licences of the bundled packages ask to travel with their code.
const packages = Object.keys(metafile.inputs).flatMap(
  (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(packages)].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
);
writeFileSync(`${outdir}/LICENSES.txt`, notices.join('\n\n'));
