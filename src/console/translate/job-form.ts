import type { Format, ProviderList, Submission } from 'transplice/client';
import { canonicalLanguage, matchLanguage } from '../../core/languages.js';
import { recognise } from '../../formats/identify/recognise.js';
import type { Content } from '../preview/read-opening.js';

export type Provider = ProviderList['providers'][number];

/** What the user has typed and chosen. */
export interface JobForm {
  text: string;
  file?: File;
  /** The start of `file`. */
  opening?: string;
  charset?: string;
  format?: Format;
  /** Paths or columns, with commas between them. */
  fields?: string;
  skipFields?: string;
  /** Empty to leave it to the gateway's routes. */
  provider?: string;
  /** Empty to have it detected. */
  from?: string;
  to: string[];
}

/** The form with its gaps filled, and with only what its provider offers. */
export interface Choices {
  /** Empty leaves it to the gateway's routes. */
  provider: string;
  detects: boolean;
  /** Undefined leaves it to the gateway, which goes by the file's name and refuses what it cannot read. */
  format?: Format;
  from: string;
  to: string[];
  sources: string[];
  targets: string[];
}

export interface Source extends Omit<Content, 'decoding'> {
  name?: string;
}

const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];
/** For a provider that has no list. */
const ANY_LANGUAGE = [
  ...LETTERS.flatMap((first) => LETTERS.map((second) => first + second)),
  ...['en-GB', 'en-US', 'es-419', 'fil', 'fr-CA', 'pt-BR', 'pt-PT', 'zh-Hans', 'zh-Hant'],
];
let anyLanguage: string[] | undefined;

export function choicesOf(form: JobForm, providers: Provider[]): Choices {
  const provider = form.provider ?? firstChoice(providers);
  const chosen = providers.filter((one) => (provider ? one.name === provider : one.routed || one.default));
  // A fallback serves the pairs that its provider lacks.
  const fallbacks = providers.filter(({ name }) => chosen.some(({ fallback }) => fallback.includes(name)));
  const serving = [...chosen, ...fallbacks];
  const detects = chosen.some(({ features }) => features.detection);
  const sources = [...new Set(serving.flatMap(sourcesOf))];
  const from = firstOffered([form.from], sources) ?? (detects ? '' : (firstOffered(['en'], sources) ?? sources[0]!));
  const targets = [...new Set(serving.flatMap((one) => targetsOf(one, from)))];
  const to = [...new Set(form.to.flatMap((tag) => matchLanguage(tag, targets) ?? []))];
  if (to.length === 0) to.push(suggestTarget(targets, [from || 'en']) ?? targets[0]!);
  return { provider, detects, format: form.format ?? guessFormat(form), from, to, sources, targets };
}

function firstChoice(providers: Provider[]): string {
  return providers.some(({ routed }) => routed) ? '' : (providers.find((one) => one.default) ?? providers[0]!).name;
}

function sourcesOf({ languages }: Provider): string[] {
  return languages?.sources ?? (anyLanguage ??= ANY_LANGUAGE.filter((tag) => canonicalLanguage(tag) === tag));
}

function targetsOf(provider: Provider, from: string): string[] {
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
function guessFormat({ text, file, opening = text }: JobForm): Format | undefined {
  if (file && (file.type || file.name.includes('.'))) return undefined;
  const extension = recognise(opening);
  if (extension === '.xml' || /^\s*<\?xml\s/.test(opening)) return 'xml';
  if (extension) return (['html', 'json', 'yaml', 'csv'] as const).find((id) => extension === `.${id}`);
  return /^\s*<(!|[a-z][a-z\d]*[\s>])/i.test(opening) ? 'html' : undefined;
}

export function submissionOf(
  { text, file, charset, fields, skipFields }: JobForm,
  choices: Choices,
): Submission | undefined {
  const { format, from, to, provider } = choices;
  const options = {
    format,
    from: from || undefined,
    to,
    provider: provider || undefined,
    fields: pathsIn(fields),
    skipFields: pathsIn(skipFields),
  };
  if (file) return { ...options, document: file, charset };
  return text.trim() === '' ? undefined : { ...options, text };
}

function pathsIn(list = ''): string[] | undefined {
  const paths = list.split(',').flatMap((path) => path.trim() || []);
  return paths.length > 0 ? paths : undefined;
}

export function sourceOf({ text, file, charset }: JobForm): Source {
  return file ? { bytes: file, name: file.name, charset } : { bytes: new Blob([text]), charset: 'utf-8' };
}
