import type { VNode } from 'preact';
import type { UsageFigures, UsageQuery } from 'transplice/client';
import { writePrices } from '../../core/usage-wording.js';
import { oneOf, setParams, useParams } from '../navigation.js';
import { useClient } from '../session.js';
import { Choice, Select } from '../ui/controls.js';
import { Empty, Failure, Figures, Loaded } from '../ui/feedback.js';
import { DownloadButton } from '../ui/files.js';
import { useAction, useResource } from '../ui/requests.js';
import { number } from '../ui/wording.js';
import { Breakdown, GROUPS, type Group } from './breakdown.js';
import { Budgets } from './budgets.js';
import { Chart } from './chart.js';
import { Keys } from './keys.js';
import { measuresOf } from './measures.js';
import { PERIODS, queryOf, stepOf, type Period, type Step } from './periods.js';

const POLL_MS = 10_000;
const EVERYTHING: UsageQuery['by'] = ['day', 'tenant', 'provider', 'pair', 'key', 'label'];

export function UsagePage(): VNode {
  const client = useClient();
  const params = useParams<'period' | 'tenant' | 'measure' | 'by'>();
  const period = oneOf(params.period, Object.keys(PERIODS) as Period[]) ?? 'month';
  const group = oneOf(params.by, Object.keys(GROUPS) as Group[]) ?? 'provider';
  const query = { ...queryOf(period), tenant: params.tenant };
  const download = useAction();
  const usage = useResource(
    (signal) =>
      Promise.all([
        client.usage.report({ ...query, by: [stepOf(period)] }, { signal }),
        client.usage.report({ ...query, by: [group] }, { signal }),
        client.usage.report({ ...query, tenant: undefined, by: ['tenant'] }, { signal }),
      ]),
    [period, group, params.tenant],
    () => POLL_MS,
  );
  const tenants = new Set([...(usage.value?.[2].rows.map(({ tenant }) => tenant!) ?? []), params.tenant ?? '']);
  tenants.delete('');
  const seesSeveral = tenants.size > 1 || params.tenant !== undefined;
  const groups = (Object.entries(GROUPS) as [Group, string][]).filter(([name]) => name !== 'tenant' || seesSeveral);

  return (
    <div class="stack">
      <div class="toolbar">
        <h1 class="grow">Usage</h1>
        {seesSeveral && (
          <Select
            label="Tenant"
            value={params.tenant ?? ''}
            options={[['', 'All tenants'], ...[...tenants].map((name) => [name, name] as const)]}
            onChange={(tenant) => setParams({ tenant: tenant || undefined })}
          />
        )}
        <Select
          label="Period (UTC)"
          value={period}
          options={(['month', 'previous', '30', '90', 'year'] as const).map((name) => [name, PERIODS[name]])}
          onChange={(chosen) => setParams({ period: chosen })}
        />
        <DownloadButton
          name={`usage-${query.since}.csv`}
          load={() => client.usage.csv({ ...query, by: EVERYTHING })}
          action={download}
        >
          Download CSV
        </DownloadButton>
      </div>
      <Failure error={download.error} />
      <Loaded from={usage}>
        {([overTime, grouped]) => {
          const measures = measuresOf(overTime.total);
          const measure = measures.find(({ id }) => id === params.measure) ?? measures[0];
          return (
            <>
              <Budgets budgets={overTime.budgets} />
              {overTime.rows.length === 0 ? (
                <div class="card">
                  <Empty title="No usage in this period">Whatever is translated is counted here.</Empty>
                </div>
              ) : (
                <>
                  <section class="card stack" aria-label="Over time">
                    <Totals total={overTime.total} />
                    <Choice
                      label="Chart"
                      value={measure.id}
                      options={measures.map(({ id, title }) => [id, title])}
                      onChange={(chosen) => setParams({ measure: chosen })}
                    />
                    <Chart key={overTime.since} report={overTime} step={overTime.by[0] as Step} measure={measure} />
                  </section>
                  <section class="card stack" aria-label="Breakdown">
                    <Choice label="Group by" value={group} options={groups} onChange={(by) => setParams({ by })} />
                    <Breakdown report={grouped} />
                  </section>
                </>
              )}
            </>
          );
        }}
      </Loaded>
      <Keys tenant={params.tenant} />
    </div>
  );
}

function Totals({ total }: { total: UsageFigures }): VNode {
  const hasPrices = total.prices.length > 0;
  return (
    <Figures
      of={{
        'Characters sent': number(total.sentCharacters),
        'From the memory': number(total.memoryCharacters),
        'From corrections': total.correctionCharacters > 0 && number(total.correctionCharacters),
        Requests: number(total.requests),
        Price: hasPrices && writePrices(total.prices),
      }}
    />
  );
}
