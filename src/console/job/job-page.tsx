import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Job } from 'transplice/client';
import type { FormatFacts } from '../formats.js';
import { linkTo, oneOf, setParams, useParams } from '../navigation.js';
import { useImport } from '../review/import.js';
import { Segments } from '../review/segments.js';
import { useClient } from '../session.js';
import { Choice, type Option } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { DownloadButton } from '../ui/files.js';
import { useAction } from '../ui/requests.js';
import { JobView, useJob } from './job-view.js';
import { splitName } from './result-file.js';
import { DownloadResult, Previews, TargetSelect, viewsOf, WithFormat, type View } from './result.js';

export function JobPage({ id }: { id: string }): VNode {
  const followed = useJob(id);
  const job = followed.value;
  return (
    <div class="stack">
      <h1>
        <a href={linkTo('jobs')}>Jobs</a> / <code>{id}</code>
      </h1>
      <section class="card stack" aria-label="Job">
        <JobView followed={followed} />
      </section>
      {job && (
        <section class="card stack" aria-label="Review">
          <WithFormat job={job}>{(format) => <Review job={job} format={format} />}</WithFormat>
        </section>
      )}
    </div>
  );
}

function Review({ job, format }: { job: Job; format: FormatFacts }): VNode {
  const { jobs } = useClient();
  const params = useParams<'to' | 'view'>();
  const to = oneOf(params.to, job.to) ?? job.to[0]!;
  const isCompleted = job.status === 'completed';
  const views: Option<View | undefined>[] = [[undefined, 'Segments'], ...(isCompleted ? viewsOf(format) : [])];
  const view = oneOf(
    params.view,
    views.map(([name]) => name),
  );
  const download = useAction();
  const [imports, setImports] = useState(0);
  const importing = useImport('Import XLIFF', () => setImports((last) => last + 1));
  return (
    <>
      <div class="toolbar">
        <TargetSelect job={job} value={to} onChange={(tag) => setParams({ to: tag })} />
        {views.length > 1 && (
          <Choice label="Show as" value={view} options={views} onChange={(name) => setParams({ view: name })} />
        )}
        <span class="row aside">
          <DownloadButton
            name={`${splitName(job)[0]}.${to}.xlf`}
            load={() => jobs.xliff(job.id, { to })}
            action={download}
          >
            Export XLIFF
          </DownloadButton>
          {importing.button}
          {isCompleted && <DownloadResult job={job} to={to} action={download} />}
        </span>
      </div>
      <Failure error={download.error} />
      {importing.outcome}
      {view ? (
        <Previews key={imports} job={job} to={to} format={format} view={view} />
      ) : (
        <Segments job={job} to={to} imports={imports} />
      )}
    </>
  );
}
