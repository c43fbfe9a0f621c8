import type { VNode } from 'preact';
import type { Job } from 'transplice/client';
import { describeProviders } from '../../core/job-wording.js';
import { formatName, useFormats } from '../formats.js';
import { linkTo } from '../navigation.js';
import { inPageWords } from '../translate/option-names.js';
import { Badge, Failure } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { countOf } from '../ui/wording.js';
import { factsOf, JobButton, progressOf, StatusBadge, titleOf } from './job-status.js';
import { DownloadResult } from './result.js';
import { DeliveryBadge } from './webhooks.js';

export function JobRow({ job, onChange }: { job: Job; onChange: () => void }): VNode {
  const action = useAction();
  const formats = useFormats().value;
  const delivery = job.webhooks?.at(-1);
  const facts = [...factsOf(job), formatName(formats, job.format), describeProviders(job), progressOf(job)];
  return (
    <li class="job">
      <StatusBadge job={job} />
      <div class="pane">
        <p class="row">
          <a href={linkTo('jobs', job.id)} dir="auto">
            {titleOf(job)}
          </a>
          {job.warnings.length > 0 && <Badge tone="warn">{countOf(job.warnings.length, 'warning')}</Badge>}
          {delivery && <DeliveryBadge delivery={delivery} />}
        </p>
        <p class="muted">{facts.join(' · ')}</p>
        {job.error && <p class="fault">{inPageWords(job.error.message)}</p>}
        <Failure error={action.error} />
      </div>
      {job.status === 'completed' && job.to.length === 1 && (
        <DownloadResult job={job} to={job.to[0]!} action={action} />
      )}
      <JobButton job={job} action={action} onDone={onChange} />
    </li>
  );
}
