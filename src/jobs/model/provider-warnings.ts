import { isSameVariant } from '../../core/languages.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';
import { OPTION_NAMES, optionsFor } from '../../pipeline/settings.js';
import type { JobWarning } from './job.js';
import type { JobSpec } from './spec.js';

/** What the job asks for, in `targets`, that this provider does not give. */
export async function providerWarnings(
  provider: ConfiguredProvider,
  spec: JobSpec,
  targets: string[],
): Promise<JobWarning[]> {
  return [...unusedOptionWarnings(provider, spec), ...(await lostVariantWarnings(provider, spec.from, targets))];
}

function unusedOptionWarnings(provider: ConfiguredProvider, spec: JobSpec): JobWarning[] {
  const used = optionsFor(provider, spec);
  return OPTION_NAMES.filter((name) => spec.options[name] !== undefined && !(name in used)).map((name) => ({
    code: 'unsupported_option',
    message: `The provider "${provider.name}" cannot use "${name}", so its translations are made without it.`,
  }));
}

async function lostVariantWarnings(
  provider: ConfiguredProvider,
  from: string | undefined,
  targets: string[],
): Promise<JobWarning[]> {
  const warnings: JobWarning[] = [];
  for (const to of targets) {
    const served = to === from ? to : await provider.servedAs(from, to);
    if (served === undefined || isSameVariant(to, served)) continue;
    const message = `The provider "${provider.name}" does not have "${to}", so its translations are in "${served}".`;
    warnings.push({ code: 'unsupported_variant', message, to });
  }
  return warnings;
}
