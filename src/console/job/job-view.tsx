import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Job, JobError } from 'transplice/client';
import { useClient } from '../session.js';
import type { Source } from '../translate/job-form.js';
import { useFocusOnMount } from '../ui/controls.js';
import { Failure, Loaded, Warnings } from '../ui/feedback.js';
import { useAction, useResource } from '../ui/requests.js';
import { countOf, number } from '../ui/wording.js';
import { isUnderWay, JobButton, progressOf, StatusBadge, titleOf } from './job-status.js';
import { Result } from './result.js';
import { Webhooks } from './webhooks.js';

const PROGRESS_POLL_MS = 1000;
const WEBHOOK_POLL_MS = 3000;

function refreshMs(job: Job): number | undefined {
  if (isUnderWay(job)) return PROGRESS_POLL_MS;
  return job.webhooks?.some(({ status }) => status === 'pending') ? WEBHOOK_POLL_MS : undefined;
}

/** Follows a job to its end. The gateway gives no source back, so only the page that sent one can show it. */
export function JobView({ id, source }: { id: string; source?: Source }): VNode {
  const { jobs } = useClient();
  const followed = useResource((signal) => jobs.get(id, { translations: false, signal }), [id], refreshMs);
  const action = useAction();
  const section = useFocusOnMount<HTMLElement>();

  // Below the form, the result would arrive out of sight. Someone who has moved on is left where they are.
  useEffect(() => {
    const card = section.current!;
    const growth = new ResizeObserver(
      () => card === document.activeElement && card.scrollIntoView({ block: 'nearest' }),
    );
    if (source) growth.observe(card);
    return () => growth.disconnect();
  }, []);

  return (
    <section class="card stack" aria-label="Job" tabIndex={-1} ref={section}>
      <Loaded from={followed}>
        {(job) => (
          <>
            <div class="row">
              <h2>{titleOf(job)}</h2>
              <p class="row grow" role="status">
                <StatusBadge job={job} />
                <span class="muted">
                  {progressOf(job)}
                  {!isUnderWay(job) && ` · ${usageOf(job)}`}
                </span>
              </p>
              <JobButton job={job} action={action} onDone={followed.reload} />
            </div>
            {isUnderWay(job) && (
              <progress aria-label="Parts translated" max={job.progress.total} value={job.progress.done} />
            )}
            <Failure error={action.error} />
            {job.error && <Cause error={job.error} />}
            <Warnings warnings={job.warnings} />
            {job.status === 'completed' && <Result job={job} source={source} />}
            <Webhooks job={job} onResent={followed.reload} />
          </>
        )}
      </Loaded>
    </section>
  );
}

function usageOf({ usage, usageByProvider }: Job): string {
  const providers = Object.keys(usageByProvider).join(' and ');
  const sent = `${countOf(usage.sentCharacters, 'character')} sent${providers && ` to ${providers}`}`;
  return usage.memoryCharacters > 0 ? `${sent} · ${number(usage.memoryCharacters)} from memory` : sent;
}

function Cause({ error: { code, message, reason, part, attempts } }: { error: JobError }): VNode {
  const facts = [code, part && `part ${number(part)}`, attempts && countOf(attempts, 'attempt')];
  return (
    <div class="notice bad">
      <p>{message}</p>
      {reason && !message.includes(reason) && <p>The provider said: {reason}</p>}
      <small>{facts.filter(Boolean).join(' · ')}</small>
    </div>
  );
}
