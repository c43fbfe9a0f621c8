// Builds the package when npm packs it or installs it from git or a folder.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

// Output goes to stderr, as `npm pack` prints its file's name on stdout.
const npm = (...args) => execFileSync('npm', args, { stdio: ['ignore', 2, 2] });

// A global install runs this without the compiler, and passes its own flags down in the environment.
if (!existsSync('node_modules/typescript')) {
  const here = ['--global=false', '--location=project', '--prefix=.', '--dry-run=false'];
  npm('install', ...here, '--no-save', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
npm('run', '--silent', 'build');
