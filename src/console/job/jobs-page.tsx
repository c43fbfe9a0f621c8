import type { VNode } from 'preact';
import type { JobStatus } from 'transplice/client';
import { linkTo, oneOf, setParams, usePaging, useParams } from '../navigation.js';
import { useClient } from '../session.js';
import { Choice, Pager, ParamSearch } from '../ui/controls.js';
import { Empty, Loaded } from '../ui/feedback.js';
import { useResource } from '../ui/requests.js';
import { capitalized, number } from '../ui/wording.js';
import { JobRow } from './job-row.js';
import { isUnderWay, STATUS_TONES } from './job-status.js';

const STATUSES = Object.keys(STATUS_TONES) as JobStatus[];
const JOBS_A_PAGE = 25;
const BUSY_POLL_MS = 2000;
const IDLE_POLL_MS = 5000;

export function JobsPage(): VNode {
  const client = useClient();
  const params = useParams<'status' | 'label'>();
  const [status, label] = [oneOf(params.status, STATUSES), params.label];
  const { cursor, pager } = usePaging();
  const list = useResource(
    (signal) => client.jobs.list({ status, label, cursor, limit: JOBS_A_PAGE }, { signal }),
    [status, label, cursor],
    ({ jobs }) => (jobs.some(isUnderWay) ? BUSY_POLL_MS : IDLE_POLL_MS),
  );
  const statuses = STATUSES.map(
    (name) => [name, `${capitalized(name)} ${list.value ? number(list.value.counts[name]) : ''}`] as const,
  );

  return (
    <div class="stack">
      <h1>Jobs</h1>
      <div class="card stack">
        <div class="toolbar">
          <ParamSearch label="Label" name="label" />
          <Choice
            label="Status"
            value={status}
            options={[[undefined, 'All'], ...statuses]}
            onChange={(chosen) => setParams({ status: chosen })}
          />
        </div>
        <Loaded from={list}>
          {({ jobs, nextCursor }) => (
            <>
              {jobs.length > 0 ? (
                <ul class="list" aria-label="Jobs">
                  {jobs.map((job) => (
                    <JobRow key={job.id} job={job} onChange={list.reload} />
                  ))}
                </ul>
              ) : status || label ? (
                <Empty title="No job matches">Choose another status, or enter a label in full.</Empty>
              ) : (
                <Empty title="No jobs yet">
                  <a href={linkTo('translate')}>Translate something</a>, or post a job to the API.
                </Empty>
              )}
              <Pager {...pager(nextCursor)} />
            </>
          )}
        </Loaded>
      </div>
    </div>
  );
}
