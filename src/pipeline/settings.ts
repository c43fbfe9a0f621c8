import type { ProviderOptions } from '../../providers/provider.js';
import type { ConfiguredProvider } from '../engines/configured-provider.js';
import type { Styles } from './briefs/style.js';

/** What the pipeline needs to know of a job. */
export interface TranslationSettings {
  /** Absent: each item's language is detected. */
  from?: string;
  /** Every provider that the job may use. The first serves its first target. */
  providers: string[];
  /** The one whose account has the job's `glossaryId`. Default: the first. */
  glossaryProvider?: string;
  options: ProviderOptions;
  /** The tenant's when the job was made, if any of its providers takes a brief. */
  styles?: Styles;
  memory: boolean;
  /** For `memory: "refresh"`, when the job was submitted. What the memory held by then is sent again. */
  refreshedAt?: number;
}

export const OPTION_NAMES = ['formality', 'context', 'glossaryId'] as const;

/** Those of the job's options that this provider can use. A vendor's glossary exists only in the account that has it. */
export function optionsFor(provider: ConfiguredProvider, settings: TranslationSettings): ProviderOptions {
  const { options, providers, glossaryProvider = providers[0] } = settings;
  const usable = OPTION_NAMES.filter(
    (name) =>
      options[name] !== undefined &&
      provider.options.includes(name) &&
      (name !== 'glossaryId' || provider.name === glossaryProvider),
  );
  return Object.fromEntries(usable.map((name) => [name, options[name]]));
}
