import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { UsageReport } from 'transplice/client';
import type { Measure } from './measures.js';
import { stepsBetween, writeStep, type Step } from './periods.js';

const MOST_DATES = 5;
const BRIEF = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** Stacked columns over time. The same figures are in the table beneath it, by day or month. */
export function Chart({ report, step, measure }: { report: UsageReport; step: Step; measure: Measure }): VNode {
  const [pointed, setPointed] = useState<string>();
  const steps = stepsBetween(report.since, report.until, step);
  const amounts = new Map(report.rows.map((row) => [row[step]!, measure.of(row)]));
  const top = roundedUp(Math.max(0, ...[...amounts.values()].map(([first, second]) => first + second)));
  const shown = pointed ? (amounts.get(pointed) ?? [0, 0]) : measure.of(report.total);
  const datesApart = Math.ceil(steps.length / MOST_DATES);

  return (
    <div class="chart">
      <p class="legend">
        <strong>{pointed ? writeStep(pointed) : 'Whole period'}</strong>
        {measure.parts.map((part, index) => (
          <span>
            <i class={`part-${index}`} /> {part} {measure.write(shown[index]!)}
          </span>
        ))}
      </p>
      <div class="plot" role="img" aria-label={`${measure.title} by ${step}, from ${report.since} to ${report.until}`}>
        <div class="scale">
          {[top, top / 2, 0].map((amount) => (
            <span>{BRIEF.format(amount)}</span>
          ))}
        </div>
        <div class="steps" onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setPointed(undefined)}>
          {steps.map((name, index) => (
            <div key={name} class={name === pointed ? 'step pointed' : 'step'} onPointerEnter={() => setPointed(name)}>
              {amounts
                .get(name)
                ?.map(
                  (amount, part) =>
                    amount > 0 && <i class={`part-${part}`} style={{ height: `${(100 * amount) / top}%` }} />,
                )}
              {index % datesApart === 0 && <span>{writeStep(name)}</span>}
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

/** The top of the scale: a round number whose half is round too. */
function roundedUp(most: number): number {
  if (most === 0) return 2;
  const power = 10 ** Math.floor(Math.log10(most));
  return power * [1, 2, 4, 6, 8, 10].find((factor) => factor * power >= most)!;
}
