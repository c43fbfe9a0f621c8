import type { ConfiguredProvider } from '../../providers/configured-provider.js';
import type { ProviderOptions } from '../../providers/provider.js';
import type { JobSpec } from './job-spec.js';
import type { JobWarning } from './job.js';

const OPTION_NAMES = ['formality', 'context', 'glossaryId'] as const;

/** Those of the job's options that this provider can use. A vendor's glossary exists only in the account that has it. */
export function optionsFor(provider: ConfiguredProvider, { options, providers }: JobSpec): ProviderOptions {
  const usable = OPTION_NAMES.filter(
    (name) =>
      options[name] !== undefined &&
      provider.options.includes(name) &&
      (name !== 'glossaryId' || provider.name === providers[0]),
  );
  return Object.fromEntries(usable.map((name) => [name, options[name]]));
}

export function unusedOptionWarnings(provider: ConfiguredProvider, spec: JobSpec): JobWarning[] {
  const used = optionsFor(provider, spec);
  return OPTION_NAMES.filter((name) => spec.options[name] !== undefined && !(name in used)).map((name) => ({
    code: 'unsupported_option',
    message: `The provider "${provider.name}" cannot use "${name}", so its translations are made without it.`,
  }));
}
