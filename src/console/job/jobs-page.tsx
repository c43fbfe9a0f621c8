import type { VNode } from 'preact';
import type { Job, JobStatus } from 'transplice/client';
import { describeProviders } from '../../core/job-wording.js';
import { formatName, useFormats } from '../formats.js';
import { linkTo, oneOf, setParams, usePaging, useParams } from '../navigation.js';
import { useClient } from '../session.js';
import { Choice, Pager, ParamSearch } from '../ui/controls.js';
import { Empty, Failure, Loaded } from '../ui/feedback.js';
import { useAction, useResource } from '../ui/requests.js';
import { capitalized, number, time } from '../ui/wording.js';
import { isUnderWay, JobButton, progressOf, STATUS_TONES, StatusBadge, titleOf } from './job-status.js';
import { DeliveryBadge } from './webhooks.js';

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
  const formats = useFormats().value;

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
                    <JobRow key={job.id} job={job} format={formatName(formats, job.format)} onChange={list.reload} />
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

function JobRow({ job, format, onChange }: { job: Job; format: string; onChange: () => void }): VNode {
  const action = useAction();
  const delivery = job.webhooks?.at(-1);
  const facts = [time(job.createdAt), format, describeProviders(job), progressOf(job), job.label];
  return (
    <li class="job">
      <StatusBadge job={job} />
      <div class="pane">
        <p class="row">
          <a href={linkTo('jobs', job.id)}>{titleOf(job)}</a>
          {delivery && <DeliveryBadge delivery={delivery} />}
        </p>
        <p class="muted">{facts.filter(Boolean).join(' · ')}</p>
        {job.error && <p class="fault">{job.error.message}</p>}
        <Failure error={action.error} />
      </div>
      <JobButton job={job} action={action} onDone={onChange} />
    </li>
  );
}
