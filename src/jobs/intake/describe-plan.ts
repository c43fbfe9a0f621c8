import { estimateTokens, isPriced, isPricedByTokens, priceOfTokens } from '../../engines/prices.js';
import type { FieldUse } from '../../formats/document.js';
import { MAX_LISTED_FIELDS } from '../../formats/kit/limits.js';
import { formatById } from '../../formats/registry.js';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import { describeLimits, type Plan, type PlannedPart } from '../model/job.js';
import type { ReadItems } from '../model/read-items.js';
import { providersByTarget, type JobSpec } from '../model/spec.js';
import type { JobPlan } from './plan-job.js';
import type { Reservation } from './reservation.js';

const MAX_LISTED_PARTS = 10_000;

/** A plan as callers see it. */
export async function describePlan(
  spec: JobSpec,
  { warnings, items, divisions }: JobPlan,
  reservation?: Reservation,
): Promise<Plan> {
  const usage: Plan['usage'] = {
    sourceCharacters: spec.sourceCharacters,
    sentCharacters: 0,
    memoryCharacters: 0,
    requests: 0,
  };
  const parts: PlannedPart[] = [];
  const providers = [];
  let millionths = 0;
  let tokenMillionths = 0;
  for await (const { provider, ...division } of divisions) {
    providers.push(provider);
    reservation?.add(division);
    usage.memoryCharacters += division.memoryCharacters;
    if (division.correctionCharacters > 0)
      usage.correctionCharacters = (usage.correctionCharacters ?? 0) + division.correctionCharacters;
    for (const { part, maker, packed } of division.parts) {
      const sent = maker.request(packed);
      const characters = charactersIn(sent);
      usage.sentCharacters += characters;
      millionths += characters * (provider.pricePerMillionCharacters ?? 0);
      if (isPricedByTokens(provider)) {
        const tokens = estimateTokens(provider, sent);
        usage.inputTokens = (usage.inputTokens ?? 0) + tokens.input;
        usage.outputTokens = (usage.outputTokens ?? 0) + tokens.output;
        tokenMillionths += priceOfTokens(provider, tokens);
      }
      if (++usage.requests > MAX_LISTED_PARTS) continue;
      parts.push({
        to: part.to,
        provider: provider.name,
        segments: part.pieces.length,
        characters,
        ...maker.load(sent),
      });
    }
  }
  if (usage.sentCharacters > (spec.maxCharacters ?? Infinity)) {
    warnings.push({ code: 'max_characters_exceeded', message: overBudget(usage.sentCharacters, spec.maxCharacters!) });
  }
  if (tokenMillionths > 0) usage.tokenPrice = Math.round(tokenMillionths) / 1e6;
  const { name, limits, currency } = providers[0]!;
  const hasPrice = providers.every((provider) => isPriced(provider) && provider.currency === currency);
  return {
    from: spec.from ?? null,
    to: spec.to,
    format: spec.format,
    provider: name,
    providers: providersByTarget(spec),
    limits: describeLimits(limits),
    usage,
    currency: hasPrice ? currency : null,
    fitsBudget: true,
    price: hasPrice ? Math.round(millionths + tokenMillionths) / 1e6 : null,
    fields: formatById(spec.format).options.includes('fields') ? fieldsOf(items) : undefined,
    parts,
    warnings,
  };
}

function fieldsOf({ documents, copies }: ReadItems): FieldUse[] {
  const merged = new Map<string, FieldUse>();
  for (const [item, { fields = [] }] of documents) {
    for (const use of fields) {
      const key = `${use.reason} ${use.path}`;
      const values = (merged.get(key)?.values ?? 0) + use.values * copies[item]!;
      if (merged.has(key) || merged.size < MAX_LISTED_FIELDS) merged.set(key, { ...use, values });
    }
  }
  return [...merged.values()];
}

export function overBudget(characters: number, maxCharacters: number): string {
  return `The job would send ${characters} characters, and "maxCharacters" allows ${maxCharacters}. Raise it, or send less.`;
}
