import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Plan } from 'transplice/client';
import { Pager } from '../ui/controls.js';
import { Bar, Empty, Figures, Warnings } from '../ui/feedback.js';
import { countOf, number, percent } from '../ui/wording.js';

const PARTS_A_PAGE = 5;
const LIMIT_NAMES: [keyof Plan['limits'], string][] = [
  ['maxArrayLength', 'Texts'],
  ['maxItemLength', 'Longest'],
  ['maxTotalLength', 'Total'],
  ['maxRequestLength', 'Request'],
];

interface PlanViewProps {
  plan: Plan | undefined;
  planning: boolean;
  refused: boolean;
}

export function PlanView({ plan, planning, refused }: PlanViewProps): VNode {
  const summary = plan && `${countOf(plan.usage.requests, 'request')} to ${plan.provider}`;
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
          <Warnings warnings={plan.warnings} />
          {plan.parts.length > 0 ? <Parts plan={plan} /> : <p class="muted">Nothing needs to be sent.</p>}
        </div>
      ) : refused && !planning ? (
        <Empty title="No plan yet">The form says what is in the way.</Empty>
      ) : (
        <Empty title="See the cost before you pay it">
          Add text or a file to see how it is cut into parts. Nothing goes to a provider until you choose Translate.
        </Empty>
      )}
    </section>
  );
}

function Savings({ plan: { usage, to, price } }: { plan: Plan }): VNode {
  const whole = usage.sourceCharacters * to.length;
  // Marks can make a short text longer than its source.
  const saved = Math.max(0, whole - usage.sentCharacters);
  const memory = usage.memoryCharacters > 0 ? `; memory supplies ${number(usage.memoryCharacters)}` : '';
  return (
    <>
      <Figures
        of={{
          Parts: number(usage.requests),
          'Characters to send': number(usage.sentCharacters),
          Saved: percent(saved, whole),
          Price: price !== null && price.toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 6 }),
        }}
      />
      <div class="meter">
        <Bar whole={whole} shares={{ busy: usage.sentCharacters }} />
        <p class="muted">
          {number(saved)} of {countOf(whole, 'character')} {to.length > 1 && `for ${to.length} languages `}are not sent
          {memory}.
        </p>
      </div>
    </>
  );
}

function Parts({ plan: { parts, limits, usage, to } }: { plan: Plan }): VNode {
  const [wanted, setFirst] = useState(0);
  const first = wanted < parts.length ? wanted : 0;
  const end = Math.min(first + PARTS_A_PAGE, parts.length);
  const columns = LIMIT_NAMES.map(([name, label]) => ({ name, label, ...limits[name] })).filter(
    ({ name, max }) => max !== null || name === 'maxTotalLength',
  );
  const listed = parts.length < usage.requests ? 'the first ' : '';
  return (
    <>
      <table class="parts" aria-label="How full each part is against the provider’s limits">
        <thead>
          <tr>
            <th scope="col">Part</th>
            {columns.map(({ label, max, unit }) => (
              <th scope="col">
                {label}{' '}
                <small>{max === null ? 'no limit' : `of ${number(max)}${unit === 'bytes' ? ' bytes' : ''}`}</small>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {parts.slice(first, end).map((part, index) => (
            <tr>
              <th scope="row">
                {number(first + index + 1)} {to.length > 1 && <small>{part.to}</small>}
              </th>
              {columns.map(({ name, max }) => (
                <td>
                  {number(part[name])}
                  {max !== null && <Bar whole={max} shares={{ busy: part[name] }} />}
                </td>
              ))}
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
