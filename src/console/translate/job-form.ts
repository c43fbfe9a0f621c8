import type { Format, ProviderList, Submission } from 'transplice/client';
import { canonicalLanguage, matchLanguage } from '../../core/languages.js';
import { recognise } from '../../formats/identify/recognise.js';
import { anyLanguage } from '../languages.js';
import type { Content } from '../preview/read-opening.js';
import { nameOf } from '../ui/wording.js';
import { optionsOf, type MoreValues } from './more-values.js';

export type Provider = ProviderList['providers'][number];

export interface ChosenFile {
  file: File;
  /** Its first characters. */
  opening: string;
  /** For a long paste, which the page made into a file itself. */
  charset?: string;
}

/** What the user has typed and chosen. */
export interface JobForm {
  text: string;
  /** If there are any, they are translated and `text` is not. */
  files: ChosenFile[];
  charset?: string;
  format?: Format;
  /** Empty to leave it to the gateway's routes. */
  provider?: string;
  /** Empty to have it detected. */
  from?: string;
  to: string[];
  more: MoreValues;
}

/** The form with its gaps filled, and what its provider offers. */
export interface Choices {
  /** Empty leaves it to the gateway's routes. */
  provider: string;
  detects: boolean;
  from: string;
  to: string[];
  sources: string[];
  targets: string[];
}

export type Source = Omit<Content, 'decoding'>;

/** The text or one of the files. Each becomes a job. */
export interface Input {
  file?: File;
  source: Source;
  submission: Submission;
}

export function choicesOf(form: JobForm, providers: Provider[]): Choices {
  const provider = form.provider ?? firstChoice(providers);
  const chosen = providers.filter((one) => (provider ? one.name === provider : one.routed || one.default));
  // A fallback serves the pairs that its provider lacks.
  const fallbacks = providers.filter(({ name }) => chosen.some(({ fallback }) => fallback.includes(name)));
  const serving = [...chosen, ...fallbacks];
  const detects = chosen.some(({ features }) => features.detection);
  const sources = [...new Set(serving.flatMap(sourcesOf))];
  // A language that the user chose stays, even if the provider lacks it: `languageFaults` then says so.
  const from = form.from ?? (detects ? '' : (firstOffered(['en'], sources) ?? sources[0]!));
  const knownFrom = from && matchLanguage(from, sources);
  const targets = [...new Set(serving.flatMap((one) => targetsOf(one, knownFrom)))];
  const to = form.to.length > 0 ? form.to : [suggestTarget(targets, [from || 'en']) ?? targets[0]!];
  return { provider, detects, from, to, sources, targets };
}

export function languageFaults({ provider, detects, from, to, sources, targets }: Choices): Record<string, string> {
  const who = provider ? `The provider ${provider}` : 'This gateway';
  const cure = 'Choose another language or provider.';
  if (!from && !detects) return { from: `${who} cannot detect languages. Choose one, or another provider.` };
  if (from && !matchLanguage(from, sources)) return { from: `${who} does not translate from ${nameOf(from)}. ${cure}` };
  const lacking = to.find((tag) => tag !== from && !matchLanguage(tag, targets));
  if (!lacking) return {};
  return { to: `${who} does not translate ${from && `from ${nameOf(from)} `}into ${nameOf(lacking)}. ${cure}` };
}

function firstChoice(providers: Provider[]): string {
  return providers.some(({ routed }) => routed) ? '' : (providers.find((one) => one.default) ?? providers[0]!).name;
}

function sourcesOf({ languages }: Provider): string[] {
  return languages?.sources ?? anyLanguage();
}

function targetsOf(provider: Provider, from: string | undefined): string[] {
  const { languages } = provider;
  const paired = from ? languages?.pairs?.filter((pair) => pair.from === from).map(({ to }) => to) : undefined;
  return paired ?? languages?.targets ?? sourcesOf(provider);
}

/** One of the user's own languages if possible, and none of those taken. */
export function suggestTarget(targets: string[], taken: string[]): string | undefined {
  const free = targets.filter((tag) => !taken.includes(tag));
  const wanted = [...navigator.languages, 'es', 'en'].filter(
    (tag) => canonicalLanguage(tag) && !matchLanguage(tag, taken),
  );
  return firstOffered(wanted, free) ?? free[0];
}

function firstOffered(wanted: (string | undefined)[], offered: string[]): string | undefined {
  return wanted.map((tag) => tag && matchLanguage(tag, offered)).find(Boolean);
}

/** Someone who pastes markup means it as such. A file with an extension or a type speaks for itself. */
function guessFormat(opening: string, file?: File): Format | undefined {
  if (file && (file.type || file.name.includes('.'))) return undefined;
  const extension = recognise(opening);
  if (extension === '.xml' || /^\s*<\?xml\s/.test(opening)) return 'xml';
  if (extension) return (['html', 'json', 'yaml', 'csv'] as const).find((id) => extension === `.${id}`);
  return /^\s*<(!|[a-z][a-z\d]*[\s>])/i.test(opening) ? 'html' : undefined;
}

export function inputsOf(form: JobForm, { from, to, provider }: Choices): Input[] {
  const { text, files, format } = form;
  const options = { ...optionsOf(form.more), from: from || undefined, to, provider: provider || undefined };
  if (files.length > 0) {
    return files.map(({ file, opening, charset = form.charset }) => ({
      file,
      source: { bytes: file, charset },
      // With no format the gateway goes by the file's name, and refuses what it cannot read.
      submission: { ...options, format: format ?? guessFormat(opening, file), document: file, charset },
    }));
  }
  if (text.trim() === '') return [];
  const source = { bytes: new Blob([text]), charset: 'utf-8' };
  return [{ source, submission: { ...options, format: format ?? guessFormat(text), text } }];
}
