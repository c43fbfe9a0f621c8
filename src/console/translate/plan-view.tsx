import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Plan } from 'transplice/client';
import { describeFields, describeProviders } from '../../core/job-wording.js';
import { writePrice } from '../../core/prices.js';
import { hasNoText, NO_TEXT, savingsOf } from '../job/job-status.js';
import { Pager } from '../ui/controls.js';
import { Bar, Empty, Figures, Warnings } from '../ui/feedback.js';
import { countOf, number, percent } from '../ui/wording.js';
import type { Provider } from './job-form.js';
import { inPageWords, worded } from './option-names.js';

const PARTS_A_PAGE = 5;
const MAX_FIELDS_SHOWN = 40;
const LIMIT_NAMES: [keyof Plan['limits'], string][] = [
  ['maxArrayLength', 'Texts'],
  ['maxItemLength', 'Longest'],
  ['maxTotalLength', 'Total'],
  ['maxRequestLength', 'Request'],
];

interface PlanViewProps {
  plan: Plan | undefined;
  providers: Provider[];
  planning: boolean;
  refused: boolean;
}

export function PlanView({ plan, providers, planning, refused }: PlanViewProps): VNode {
  const summary = plan && `${countOf(plan.usage.requests, 'request')} to ${describeProviders(plan)}`;
  return (
    <section class="card stack" aria-label="Plan">
      <div class="row">
        <h2 class="grow">Plan</h2>
        <span class="muted" role="status">
          {planning ? 'Planning…' : summary}
        </span>
      </div>
      {plan ? (
        <div class={planning ? 'stack outdated' : 'stack'}>
          <Savings plan={plan} />
          <Warnings warnings={worded(plan.warnings)} />
          {plan.fields && <Fields fields={plan.fields} />}
          {plan.parts.length > 0 ? (
            <Parts plan={plan} providers={providers} />
          ) : hasNoText(plan.usage) ? (
            <p class="notice warn">{NO_TEXT}</p>
          ) : (
            <p class="muted">Nothing needs to be sent.</p>
          )}
        </div>
      ) : refused && !planning ? (
        <Empty title="No plan yet">The form says what is in the way.</Empty>
      ) : (
        <Empty title="See the cost before you pay it">
          Add text or files to see how it is cut into parts. Nothing goes to a provider until you choose Translate.
        </Empty>
      )}
    </section>
  );
}

function Savings({ plan: { usage, to, price, currency } }: { plan: Plan }): VNode {
  const whole = usage.sourceCharacters * to.length;
  // Marks can make a short text longer than its source.
  const saved = Math.max(0, whole - usage.sentCharacters);
  const known = savingsOf(usage).join(' and ');
  return (
    <>
      <Figures
        of={{
          Parts: number(usage.requests),
          'Characters to send': number(usage.sentCharacters),
          Saved: percent(saved, whole),
          Price: price !== null && writePrice(price, currency),
        }}
      />
      <div class="meter">
        <Bar whole={whole} shares={{ busy: usage.sentCharacters }} />
        <p class="muted">
          {number(saved)} of {countOf(whole, 'character')} {to.length > 1 && `for ${to.length} languages `}are not sent
          {known && `, with ${known}`}.
        </p>
      </div>
    </>
  );
}

function Fields({ fields }: { fields: NonNullable<Plan['fields']> }): VNode {
  return (
    <section class="stack" aria-label="Fields">
      {describeFields(fields, MAX_FIELDS_SHOWN).map(({ outcome, paths }) => (
        <p>
          <strong>{inPageWords(outcome)}:</strong> <code translate={false}>{paths}</code>
        </p>
      ))}
    </section>
  );
}

function Limit({ max, unit }: Plan['limits']['maxTotalLength']): VNode {
  return <small>{max === null ? 'no limit' : `of ${number(max)}${unit === 'bytes' ? ' bytes' : ''}`}</small>;
}

function Parts({ plan, providers }: { plan: Plan; providers: Provider[] }): VNode {
  const { parts, usage, to } = plan;
  const [wanted, setFirst] = useState(0);
  const first = wanted < parts.length ? wanted : 0;
  const end = Math.min(first + PARTS_A_PAGE, parts.length);
  const limitsOf = (provider: string): Plan['limits'] =>
    providers.find(({ name }) => name === provider)?.limits ?? plan.limits;
  const used = [...new Set(Object.values(plan.providers))];
  const isShared = used.length > 1;
  const columns = LIMIT_NAMES.filter(
    ([name]) => name === 'maxTotalLength' || used.some((provider) => limitsOf(provider)[name].max !== null),
  );
  const listed = parts.length < usage.requests ? 'the first ' : '';
  return (
    <>
      <table class="parts" aria-label="How full each part is against the provider’s limits">
        <thead>
          <tr>
            <th scope="col">Part</th>
            {columns.map(([name, label]) => (
              <th scope="col">
                {label} {!isShared && <Limit {...plan.limits[name]} />}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {parts.slice(first, end).map((part, index) => (
            <tr>
              <th scope="row">
                {number(first + index + 1)}{' '}
                {to.length > 1 && <small>{isShared ? `${part.to}, ${part.provider}` : part.to}</small>}
              </th>
              {columns.map(([name]) => {
                const limit = limitsOf(part.provider)[name];
                return (
                  <td>
                    {number(part[name])} {isShared && <Limit {...limit} />}
                    {limit.max !== null && <Bar whole={limit.max} shares={{ busy: part[name] }} />}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      <Pager
        summary={`${number(first + 1)}–${number(end)} of ${listed}${number(parts.length)}`}
        onPrevious={first > 0 ? () => setFirst(first - PARTS_A_PAGE) : undefined}
        onNext={end < parts.length ? () => setFirst(end) : undefined}
      />
    </>
  );
}
