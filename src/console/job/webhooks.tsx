import type { VNode } from 'preact';
import type { Job } from 'transplice/client';
import { useClient } from '../session.js';
import { Badge, Failure } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { countOf, time } from '../ui/wording.js';

const DELIVERY_TONES = { pending: 'busy', delivered: 'good', failed: 'bad' } as const;

export function DeliveryBadge({ delivery }: { delivery: NonNullable<Job['webhooks']>[number] }): VNode {
  return (
    <Badge tone={DELIVERY_TONES[delivery.status]}>
      Webhook {delivery.status}, {countOf(delivery.attempts.length, 'attempt')}
    </Badge>
  );
}

export function Webhooks({ job, onResent }: { job: Job; onResent: () => void }): VNode | null {
  const { jobs } = useClient();
  const { run, busy, error } = useAction();
  if (!job.webhooks?.length) return null;
  return (
    <>
      <div class="row">
        <h3 class="grow">Webhooks</h3>
        <button type="button" aria-disabled={busy} onClick={() => run(() => jobs.resendWebhook(job.id).then(onResent))}>
          Send again
        </button>
      </div>
      <Failure error={error} />
      {job.webhooks.map((delivery) => (
        <div class="pane">
          <p class="row">
            <code>{delivery.type}</code> <DeliveryBadge delivery={delivery} />
          </p>
          <ol class="attempts">
            {delivery.attempts.map(({ at, status, error: fault }) => (
              <li>
                <span class="muted">{time(at)}</span> {fault ?? `The receiver answered ${status}.`}
              </li>
            ))}
          </ol>
          {delivery.nextAttemptAt && <p class="muted">Next attempt: {time(delivery.nextAttemptAt)}</p>}
        </div>
      ))}
    </>
  );
}
