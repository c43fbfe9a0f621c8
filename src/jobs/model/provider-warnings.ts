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
  return [...unusedOptionWarnings(provider, spec, targets), ...(await targetWarnings(provider, spec, targets))];
}

function unusedOptionWarnings(provider: ConfiguredProvider, spec: JobSpec, targets: string[]): JobWarning[] {
  const used = optionsFor(provider, spec);
  const unused: string[] = OPTION_NAMES.filter((name) => spec.options[name] !== undefined && !(name in used));
  const isBriefed = provider.takesBrief && targets.every((to) => spec.briefed?.includes(to));
  if (spec.hasNotes && !isBriefed) unused.push('notes');
  return unused.map((name) => ({
    code: 'unsupported_option',
    message: `The provider "${provider.name}" cannot use "${name}", so its translations are made without it.`,
  }));
}

async function targetWarnings(provider: ConfiguredProvider, spec: JobSpec, targets: string[]): Promise<JobWarning[]> {
  const warnings: JobWarning[] = [];
  const withoutFormality = optionsFor(provider, spec).formality ? await provider.withoutFormality() : [];
  for (const to of targets) {
    const served = to === spec.from ? undefined : await provider.servedAs(spec.from, to);
    if (served === undefined) continue;
    if (!isSameVariant(to, served)) {
      const message = `The provider "${provider.name}" does not have "${to}", so its translations are in "${served}".`;
      warnings.push({ code: 'unsupported_variant', message, to });
    }
    if (withoutFormality.includes(served)) {
      const message = `The provider "${provider.name}" has no "formality" for "${to}", so its translations are made without it.`;
      warnings.push({ code: 'unsupported_option', message, to });
    }
  }
  return warnings;
}
