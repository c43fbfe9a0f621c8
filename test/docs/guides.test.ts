import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { cleanEnvironment, CLI } from '../support/gateway.js';
import { freePort } from '../support/redis.js';

const GUIDES = await readdir('docs/guides');
const PORTS = ['6390', '8080', '8081', '9000', '9001'];
const LIMIT_MS = 100_000;
const OUTPUT_LANGUAGES = ['text', 'json', 'html', 'diff'];
const GIT_CONFIG = '[user]\nname = Reader\nemail = reader@example.com\n';
/** Stands in for `scripts/start` in another terminal. */
const START_GATEWAY = `transplice serve --port 8080 2> /dev/null & gateway=$!
curl -fs --retry 30 --retry-delay 1 --retry-connrefused http://127.0.0.1:8080/readyz`;

/** A block after "Save this as `NAME`:" is a file. Any other `sh` block is run, and the output is checked. */
function readGuide(markdown: string) {
  const tokens = new MarkdownIt().parse(markdown, {});
  const steps: string[] = [];
  const printed: string[] = [];
  tokens.forEach(({ type, info, content }, index) => {
    if (type !== 'fence') return;
    const file = /Save\sthis\sas\s`(.+)`:$/.exec(tokens[index - 2].content)?.[1];
    if (file) steps.push(`cat > ${file} <<'END_OF_FILE'\n${content}END_OF_FILE`);
    else if (info === 'sh') steps.push(content);
    else if (OUTPUT_LANGUAGES.includes(info)) printed.push(...content.trim().split('\n'));
  });
  if (markdown.includes('Start the gateway with `scripts/start`')) {
    steps.unshift(START_GATEWAY);
    steps.push('kill $gateway');
  }
  return { script: [...steps, 'wait'].join('\n'), printed };
}

async function withFreePorts(script: string) {
  for (const port of PORTS) script = script.replaceAll(new RegExp(`\\b${port}\\b`, 'g'), String(await freePort()));
  return script;
}

/** Runs in a process group of its own, so that a step that fails leaves no server behind. */
async function runInEmptyFolder(script: string) {
  const home = await mkdtemp(join(tmpdir(), 'guide-'));
  const [bin, cwd] = [join(home, 'bin'), join(home, 'work')];
  await Promise.all([mkdir(bin), mkdir(cwd)]);
  await writeFile(join(bin, 'transplice'), `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`, { mode: 0o755 });
  await writeFile(join(home, 'gitconfig'), GIT_CONFIG);
  const env = cleanEnvironment({
    PATH: `${bin}:${process.env.PATH}`,
    TMPDIR: home,
    TRANSPLICE_DATA_DIR: join(home, 'data'),
    GIT_CONFIG_GLOBAL: join(home, 'gitconfig'),
  });
  const shell = spawn('sh', ['-ec', `trap 'kill 0' EXIT\n${script}\ntrap - EXIT`], {
    cwd,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const timer = setTimeout(() => process.kill(-shell.pid!), LIMIT_MS);
  let output = '';
  for (const stream of [shell.stdout, shell.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const [code] = await once(shell, 'close');
  clearTimeout(timer);
  await rm(home, { recursive: true, force: true, maxRetries: 10 });
  return { code, output };
}

test.concurrent.each(GUIDES)('the guide %s runs as written, and prints what it says', async (name) => {
  const { script, printed } = readGuide(await readFile(`docs/guides/${name}`, 'utf8'));
  const { code, output } = await runInEmptyFolder(await withFreePorts(script));
  if (code !== 0) throw new Error(`A step failed:\n${output}`);
  expect(printed).not.toEqual([]);
  for (const line of printed) expect(output).toContain(line);
});
