import { GatewayError } from '../../core/errors.js';
import type { ProviderRegistry } from '../../engines/registry.js';
import { stylesFor, type StyleSettings } from '../../pipeline/briefs/style.js';
import type { SettledRequest } from '../model/request.js';
import { providersFor, type JobSpec } from '../model/spec.js';

/** A job that no language model can get stores none of this. One that is only a fallback gets the style alone. */
export function briefSettings(
  providers: Pick<JobSpec, 'providers' | 'routes'>,
  targets: string[],
  registry: ProviderRegistry,
  style: StyleSettings,
): Pick<JobSpec, 'briefed' | 'styles'> {
  const takesBrief = (name: string): boolean => registry.find(name)?.takesBrief ?? false;
  if (!providers.providers.some(takesBrief)) return {};
  const briefed = targets.filter((to) => takesBrief(providersFor(providers, to)[0]!));
  return { briefed: briefed.length > 0 ? briefed : undefined, styles: stylesFor(style, targets) };
}

export function checkNotes({ notes, record }: SettledRequest, itemCount: number): void {
  if (!notes || (!record && notes.length === itemCount)) return;
  const message = record
    ? '"notes" is for texts, not for records, whose fields\' names already go to a language model. Use "context".'
    : `"notes" must have as many entries as "text" has items, which is ${itemCount}. Use null for an item without a note.`;
  throw new GatewayError('invalid_request', message, { field: 'notes' });
}
