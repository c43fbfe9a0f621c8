import type { VNode } from 'preact';
import type { CatalogSummary } from 'transplice/client';
import { Bar } from '../ui/feedback.js';
import { nameOf, number, percent } from '../ui/wording.js';

export function Coverage({ catalog: { coverage, phrases } }: { catalog: CatalogSummary }): VNode {
  return (
    <ul class="coverage" aria-label="Coverage">
      {Object.entries(coverage).map(([locale, { current, stale, missing, machine, failed }]) => {
        const counts = Object.entries({ missing, stale, failed, 'by machine': machine }).filter(([, count]) => count);
        return (
          <li class="meter">
            <p class="row">
              <span class="grow">{nameOf(locale)}</span> <strong>{percent(current, phrases)}</strong>
            </p>
            <Bar whole={phrases} shares={{ busy: current, warn: stale }} />
            <p class="muted">{counts.map(([name, count]) => `${number(count)} ${name}`).join(' · ')}</p>
          </li>
        );
      })}
    </ul>
  );
}
