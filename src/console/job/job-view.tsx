import type { VNode } from 'preact';
import type { Job, JobError } from 'transplice/client';
import { useClient } from '../session.js';
import { inPageWords, worded } from '../translate/option-names.js';
import { Failure, Loaded, Warnings } from '../ui/feedback.js';
import { useAction, useResource, type Resource } from '../ui/requests.js';
import { countOf, number } from '../ui/wording.js';
import {
  factsOf,
  hasNoText,
  isUnderWay,
  JobButton,
  NO_TEXT,
  progressOf,
  savingsOf,
  StatusBadge,
  titleOf,
} from './job-status.js';
import { Webhooks } from './webhooks.js';

const PROGRESS_POLL_MS = 1000;
const WEBHOOK_POLL_MS = 3000;
// Someone else may retry, correct or delete a job that has ended.
export const ENDED_POLL_MS = 30_000;

function refreshMs(job: Job): number {
  if (isUnderWay(job)) return PROGRESS_POLL_MS;
  return job.webhooks?.some(({ status }) => status === 'pending') ? WEBHOOK_POLL_MS : ENDED_POLL_MS;
}

/** Follows a job while it is `shown`, and reads it again when it comes back into view. */
export function useJob(id: string, shown = true): Resource<Job> {
  const { jobs } = useClient();
  return useResource(
    (signal) => jobs.get(id, { translations: false, signal }),
    [id, shown],
    shown ? refreshMs : undefined,
  );
}

interface JobViewProps {
  followed: Resource<Job>;
  /** What is shown of the job once it has completed. */
  children?: (job: Job) => VNode;
}

export function JobView({ followed, children }: JobViewProps): VNode {
  const action = useAction();
  return (
    <Loaded from={followed}>
      {(job) => (
        <>
          <div class="row">
            <div class="grow">
              <h2 dir="auto">{titleOf(job)}</h2>
              <p class="muted">{factsOf(job).join(' · ')}</p>
            </div>
            <p class="row" role="status">
              <span class="muted">
                {progressOf(job)}
                {!isUnderWay(job) && ` · ${usageOf(job)}`}
              </span>
              <StatusBadge job={job} />
            </p>
            <JobButton job={job} action={action} onDone={followed.reload} />
          </div>
          {isUnderWay(job) && (
            <progress aria-label="Parts translated" max={job.progress.total} value={job.progress.done} />
          )}
          <Failure error={action.error} />
          {job.error && <Cause error={job.error} />}
          {job.status === 'completed' && hasNoText(job.usage) && <p class="notice warn">{NO_TEXT}</p>}
          <Warnings warnings={worded(job.warnings)} />
          {job.status === 'completed' && children?.(job)}
          <Webhooks job={job} onResent={followed.reload} />
        </>
      )}
    </Loaded>
  );
}

function usageOf({ usage, usageByProvider }: Job): string {
  const providers = Object.keys(usageByProvider).join(' and ');
  const { inputTokens = 0, outputTokens = 0 } = usage;
  const tokens = inputTokens > 0 ? ` · ${countOf(inputTokens + outputTokens, 'token')}` : '';
  const sent = `${countOf(usage.sentCharacters, 'character')} sent${providers && ` to ${providers}`}${tokens}`;
  return [sent, ...savingsOf(usage)].join(' · ');
}

function Cause({ error: { code, message, reason, part, attempts } }: { error: JobError }): VNode {
  const facts = [code, part && `part ${number(part)}`, attempts && countOf(attempts, 'attempt')];
  return (
    <div class="notice bad">
      <p>{inPageWords(message)}</p>
      {reason && !message.includes(reason) && <p>The provider said: {reason}</p>}
      <small>{facts.filter(Boolean).join(' · ')}</small>
    </div>
  );
}
