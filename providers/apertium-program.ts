import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { canonicalLanguage } from '../src/core/languages.js';
import { fromBlanks, toBlanks } from './apertium-bound-words.js';
import type { Pipelines } from './apertium-pipeline.js';
import { ProviderError } from './provider.js';

export const INSTALL_APERTIUM = 'Install Apertium with a language pair (apt-get install apertium apertium-eng-spa)';

/** Put after each paragraph, and taken out of the answer again. */
const ADDED_STOP = '.[]';

/** One installed direction, such as `spa-eng_US`. */
export interface Mode {
  name: string;
  from: string;
  to: string;
}

const modesByInstallation = new Map<string, Mode[]>();

/** Empty when the program is missing. Asking it blocks the thread, so it is asked only until it lists something. */
export function installedModes(env: NodeJS.ProcessEnv): Mode[] {
  const installation = `${env.PATH}\n${env.APERTIUM_DATADIR}`;
  if (!modesByInstallation.get(installation)?.length) modesByInstallation.set(installation, listModes(env));
  return modesByInstallation.get(installation)!;
}

/** Modes that are no translation, such as `eng-spa-tagger`, are left out. */
function listModes(env: NodeJS.ProcessEnv): Mode[] {
  const { stdout } = spawnSync('apertium', ['-l'], { env, encoding: 'utf8', timeout: 10_000 });
  return [...(stdout ?? '').matchAll(/^\s*(([a-z]{2,3}(?:_\w+)?)-([a-z]{2,3}(?:_\w+)?))$/gm)].flatMap(
    ([, name, source, target]) => {
      // Apertium's plain Portuguese is Portugal's.
      const [from, to] = [source!, target!].map((code) => canonicalLanguage(/^(pt|por)$/.test(code) ? 'pt-PT' : code));
      return from && to ? [{ name: name!, from, to }] : [];
    },
  );
}

/** Translates paragraphs of HTML. */
export async function runApertium(
  pipelines: Pipelines,
  mode: string,
  paragraphs: string[],
  signal: AbortSignal,
): Promise<string[]> {
  const extracted = toBlanks(await filter('apertium-deshtml', documentOf(paragraphs), signal));
  // An abbreviation such as "Feb" takes the first stop for its own, and words would then cross to the next paragraph.
  const translated = await pipelines.translate(mode, extracted.replaceAll(ADDED_STOP, ADDED_STOP + ADDED_STOP), signal);
  const output = await filter('apertium-rehtml-noent', fromBlanks(translated), signal);
  const answers = Array.from(output.matchAll(/<p>(.*?)<\/p>/gs), (match) => match[1]!);
  if (answers.length === paragraphs.length) return answers;
  throw new ProviderError(
    'provider_bad_reply',
    `Apertium answered ${answers.length} paragraphs for ${paragraphs.length}.`,
  );
}

/** Each paragraph gets a `<p>` of its own: across anything weaker, words change sides. */
export function documentOf(paragraphs: string[]): string {
  return paragraphs.map((paragraph) => `<p>${paragraph}</p>\n`).join('');
}

/** Runs one of the programs that convert to and from Apertium's stream format. They start in milliseconds. */
async function filter(program: string, input: string, signal: AbortSignal): Promise<string> {
  const child = spawn(program, { stdio: ['pipe', 'pipe', 'ignore'], signal });
  child.stdin.on('error', () => undefined).end(input);
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (child.exitCode === 0) return output;
  throw new ProviderError(
    'provider_unavailable',
    `Apertium ended with ${child.signalCode ?? `status ${child.exitCode}`}.`,
  );
}
