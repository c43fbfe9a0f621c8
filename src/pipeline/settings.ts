import type { ProviderOptions } from '../../providers/provider.js';
import type { ConfiguredProvider } from '../engines/configured-provider.js';

/** What the pipeline needs to know of a job. */
export interface TranslationSettings {
  /** Absent: each item's language is detected. */
  from?: string;
  /** The job's provider, then its fallbacks. */
  providers: string[];
  options: ProviderOptions;
  memory: boolean;
}

export const OPTION_NAMES = ['formality', 'context', 'glossaryId'] as const;

/** Those of the job's options that this provider can use. A vendor's glossary exists only in the account that has it. */
export function optionsFor(provider: ConfiguredProvider, { options, providers }: TranslationSettings): ProviderOptions {
  const usable = OPTION_NAMES.filter(
    (name) =>
      options[name] !== undefined &&
      provider.options.includes(name) &&
      (name !== 'glossaryId' || provider.name === providers[0]),
  );
  return Object.fromEntries(usable.map((name) => [name, options[name]]));
}
