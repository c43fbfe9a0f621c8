import { useEffect } from 'preact/hooks';
import { ApiError, type Format, type Plan } from 'transplice/client';
import { useClient } from '../session.js';
import { useDebounced, useResource } from '../ui/requests.js';
import { refusalOf, type Refusal } from './faults.js';
import type { Input } from './job-form.js';

export interface Plans {
  /** Of all the inputs that were not refused. */
  plan?: Plan;
  formats: Format[];
  refusals: Refusal[];
  planning: boolean;
  reload: () => void;
}

/** Plans the inputs once the user pauses, and again when the page is `shown`, as the memory may have changed. */
export function usePlans(inputs: Input[], shown: boolean): Plans {
  const { jobs } = useClient();
  const debounced = useDebounced(inputs);
  const { value, loading, reload } = useResource(
    async (signal) => {
      const plans: Plan[] = [];
      const refusals: Refusal[] = [];
      for (const input of debounced) {
        try {
          const plan = await jobs.plan(input.submission, { signal });
          plans.push(debounced.length > 1 ? withNamedWarnings(plan, input.file!.name) : plan);
        } catch (error) {
          refusals.push(await refusalOf(input, error));
          // The other files would fail in the same way.
          if (!(error instanceof ApiError) || error.status >= 429) return { plans: [], refusals };
        }
      }
      return { plans, refusals };
    },
    [debounced],
  );
  useEffect(() => void (shown && reload()), [shown]);

  const planning = inputs.length > 0 && (loading || debounced !== inputs);
  const { plans = [], refusals = [] } = (inputs.length > 0 && value) || {};
  return {
    plan: plans.length > 0 ? plans.reduce(addPlans) : undefined,
    formats: planning ? [] : [...new Set(plans.map(({ format }) => format))],
    refusals: planning ? [] : refusals,
    planning,
    reload,
  };
}

function withNamedWarnings(plan: Plan, name: string): Plan {
  return { ...plan, warnings: plan.warnings.map((warning) => ({ ...warning, section: name })) };
}

function addPlans(one: Plan, other: Plan): Plan {
  const usage: Record<string, number> = { ...one.usage };
  for (const [name, count] of Object.entries(other.usage)) usage[name] = (usage[name] ?? 0) + count;
  const fields = [...(one.fields ?? []), ...(other.fields ?? [])];
  return {
    ...one,
    usage: usage as Plan['usage'],
    price:
      one.price === null || other.price === null || one.currency !== other.currency ? null : one.price + other.price,
    fields:
      fields.length > 0 ? [...new Map(fields.map((use) => [`${use.reason} ${use.path}`, use])).values()] : undefined,
    parts: [...one.parts, ...other.parts],
    warnings: [...one.warnings, ...other.warnings],
  };
}
