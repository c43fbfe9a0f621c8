import type { VNode } from 'preact';
import type { UsageReport, UsageRow } from 'transplice/client';
import { writePrices } from '../../core/usage-wording.js';
import { nameOf, number } from '../ui/wording.js';

const MOST_ROWS = 200;

export const GROUPS = {
  provider: 'Provider',
  pair: 'Languages',
  key: 'Key',
  label: 'Label',
  tenant: 'Tenant',
  day: 'Day',
  month: 'Month',
} as const;
export type Group = keyof typeof GROUPS;

/** Dates come latest first, and anything else by what it sent. */
export function Breakdown({ report: { by, rows, total } }: { report: UsageReport }): VNode {
  const group = by[0] as Group;
  const isDated = group === 'day' || group === 'month';
  const sorted = isDated ? rows.toReversed() : rows.toSorted((one, other) => other.sentCharacters - one.sentCharacters);
  const hasTokens = total.inputTokens > 0;
  const hasPrices = total.prices.length > 0;
  return (
    <>
      <div class="breakdown" tabIndex={0} role="region" aria-label={`Usage by ${GROUPS[group].toLowerCase()}`}>
        <table>
          <thead>
            <tr>
              <th scope="col">{GROUPS[group]}</th>
              <th scope="col">Characters sent</th>
              <th scope="col">Characters saved</th>
              <th scope="col">Requests</th>
              {hasTokens && <th scope="col">Tokens</th>}
              {hasPrices && <th scope="col">Price</th>}
            </tr>
          </thead>
          <tbody>
            {sorted.slice(0, MOST_ROWS).map((row) => (
              <tr>
                <th scope="row">{titleOf(row, group)}</th>
                <td>{number(row.sentCharacters)}</td>
                <td>{number(row.memoryCharacters + row.correctionCharacters)}</td>
                <td>{number(row.requests)}</td>
                {hasTokens && <td>{number(row.inputTokens + row.outputTokens)}</td>}
                {hasPrices && <td>{writePrices(row.prices) || '–'}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {rows.length > MOST_ROWS && (
        <p class="muted">
          These are the first {MOST_ROWS} of {number(rows.length)} rows. The CSV file has them all.
        </p>
      )}
    </>
  );
}

function titleOf(row: UsageRow, group: Group): VNode | string {
  if (group === 'pair') return `${row.from ? nameOf(row.from) : 'Detected'} to ${nameOf(row.to!)}`;
  return row[group] ? <bdi>{row[group]}</bdi> : <span class="muted">No {group}</span>;
}
