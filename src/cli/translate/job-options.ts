import { readFile } from 'node:fs/promises';
import type { DocumentRequest, Format } from '../../client/index.js';
import { parseLanguage } from '../../core/languages.js';
import { FORMAT_IDS } from '../../formats/registry.js';
import { reasonOf, UsageError } from '../errors.js';

export interface OptionFlags {
  to?: string[];
  from?: string;
  provider?: string;
  format?: Format;
  charset?: string;
  fields?: string[];
  skipFields?: string[];
  glossaries?: string[];
  options?: string;
  refresh?: boolean;
}

/** What every file of a run is submitted with. */
export type RunOptions = Omit<DocumentRequest, 'document' | 'format' | 'to'> & { to: string[]; format?: Format };

/** The options file with the flags on top. The gateway judges the options that the command does not use itself. */
export async function resolveOptions(flags: OptionFlags): Promise<RunOptions> {
  const options = flags.options === undefined ? {} : await readOptionsFile(flags.options);
  for (const name of ['to', 'from', 'provider', 'format', 'charset', 'fields', 'skipFields', 'glossaries'] as const) {
    if (flags[name] !== undefined) options[name] = flags[name];
  }
  if (flags.refresh) options.memory = 'refresh';
  const tags = [options.to ?? []].flat().flatMap((list) => `${list as string}`.split(','));
  const to = [...new Set(tags.filter((tag) => tag.trim()).map((tag) => parseLanguage(tag, 'to')))];
  if (to.length === 0) throw new UsageError('Say what to translate into, as in --to es or --to es,fr.');
  if (options.format !== undefined && !FORMAT_IDS.includes(options.format as Format)) {
    throw new UsageError(`"format" in ${flags.options} must be one of: ${FORMAT_IDS.join(', ')}.`);
  }
  if (options.glossaries) options.glossaries = [options.glossaries].flat();
  if (options.charset !== undefined) options.charset = await parseCharset(`${options.charset as string}`);
  return { ...options, to };
}

async function parseCharset(label: string): Promise<string> {
  const { normalizeEncoding } = await import('@exodus/bytes/encoding.js');
  const charset = normalizeEncoding(label);
  if (!charset)
    throw new UsageError(`"${label}" is not a known charset. Use a name such as windows-1252 or shift_jis.`);
  return charset;
}

/** YAML reads JSON too, with the trailing commas that people leave in it. */
async function readOptionsFile(path: string): Promise<Record<string, unknown>> {
  const { parse } = await import('yaml');
  const { getBOMEncoding } = await import('@exodus/bytes/encoding.js');
  let options: unknown;
  try {
    const bytes = await readFile(path);
    const text = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes);
    options = parse(withoutJsonComments(text.replace(/\r\n?/g, '\n')), { logLevel: 'error' }) ?? {};
  } catch (error) {
    throw new UsageError(`The options in ${path} cannot be read: ${reasonOf(error).trim()}`);
  }
  if (typeof options !== 'object' || Array.isArray(options)) {
    throw new UsageError(`${path} must hold options by name, in JSON or YAML, such as {"formality": "more"}.`);
  }
  return options as Record<string, unknown>;
}

/** Only in JSON, where no string spans lines, is a line that starts with `//` sure to be a comment. */
function withoutJsonComments(text: string): string {
  const bare = text.replace(/^[ \t]*\/\/.*/gm, '');
  return bare.trimStart().startsWith('{') ? bare : text;
}
