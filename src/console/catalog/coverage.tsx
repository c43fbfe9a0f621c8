import type { VNode } from 'preact';
import type { CatalogSummary } from 'transplice/client';
import { Badge, Bar } from '../ui/feedback.js';
import { countOf, nameOf, number, percent } from '../ui/wording.js';

export function CatalogCard({ catalog, children }: { catalog: CatalogSummary; children: VNode | string }): VNode {
  // Not `translating`, which is also true for a moment after each edit.
  const isBusy = Object.values(catalog.coverage).some(({ pending }) => pending > 0);
  return (
    <div class="card stack">
      <div class="row">
        <h2>{children}</h2>
        <span class="muted grow">
          {countOf(catalog.phrases, 'phrase')} in {nameOf(catalog.sourceLocale)}
        </span>
        <span role="status">{isBusy && <Badge tone="busy">Translating</Badge>}</span>
      </div>
      {catalog.targetLocales.length > 0 ? (
        <Coverage catalog={catalog} />
      ) : (
        <p class="muted">No target languages yet. Add them under the catalog’s Settings.</p>
      )}
    </div>
  );
}

function Coverage({ catalog: { coverage, phrases } }: { catalog: CatalogSummary }): VNode {
  return (
    <ul class="coverage" aria-label="Coverage">
      {Object.entries(coverage).map(
        ([locale, { current, stale, missing, machine, doubtful = 0, failed, unsupported }]) => {
          const counts = Object.entries({ missing, stale, doubtful, failed, 'by machine': machine }).filter(
            ([, count]) => count,
          );
          const notes = counts.map(([name, count]) => `${number(count)} ${name}`);
          return (
            <li class="meter">
              <p class="row">
                <span class="grow">{nameOf(locale)}</span> <strong>{percent(current, phrases)}</strong>
              </p>
              <Bar whole={phrases} shares={{ busy: current, warn: stale }} />
              <p class="muted">{[...notes, ...(unsupported ? ['no machine translation'] : [])].join(' · ')}</p>
            </li>
          );
        },
      )}
    </ul>
  );
}
