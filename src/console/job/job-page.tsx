import type { VNode } from 'preact';
import type { Job } from 'transplice/client';
import type { FormatFacts } from '../formats.js';
import { linkTo, oneOf, setParams, useParams } from '../navigation.js';
import { Choice } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { JobView, useJob } from './job-view.js';
import { DownloadResult, Previews, TargetSelect, viewsOf, WithFormat } from './result.js';

export function JobPage({ id }: { id: string }): VNode {
  const followed = useJob(id);
  return (
    <div class="stack">
      <h1>
        <a href={linkTo('jobs')}>Jobs</a> / <code>{id}</code>
      </h1>
      <section class="card stack" aria-label="Job">
        <JobView followed={followed}>
          {(job) => <WithFormat job={job}>{(format) => <Translation job={job} format={format} />}</WithFormat>}
        </JobView>
      </section>
    </div>
  );
}

function Translation({ job, format }: { job: Job; format: FormatFacts }): VNode {
  const params = useParams<'to' | 'view'>();
  const to = oneOf(params.to, job.to) ?? job.to[0]!;
  const views = viewsOf(format);
  const view =
    oneOf(
      params.view,
      views.map(([name]) => name),
    ) ?? 'page';
  const download = useAction();
  return (
    <>
      <div class="toolbar">
        <TargetSelect job={job} value={to} onChange={(tag) => setParams({ to: tag })} />
        {views.length > 1 && (
          <Choice label="Show as" value={view} options={views} onChange={(name) => setParams({ view: name })} />
        )}
        <span class="row aside">
          <DownloadResult job={job} to={to} action={download} />
        </span>
      </div>
      <Failure error={download.error} />
      {!format.binary && <Previews job={job} to={to} format={format} view={view} />}
    </>
  );
}
