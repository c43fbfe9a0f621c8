import { downloadZip } from 'client-zip';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { ApiError, type Job, type TranspliceClient } from 'transplice/client';
import { useFormats } from '../formats.js';
import { JobRow } from '../job/job-row.js';
import { isUnderWay } from '../job/job-status.js';
import { ENDED_POLL_MS, JobView, useJob } from '../job/job-view.js';
import { correctedResult, resultName } from '../job/result-file.js';
import { SideBySide } from '../job/result.js';
import { useClient } from '../session.js';
import { useFocusOnMount } from '../ui/controls.js';
import { Failure, Loaded } from '../ui/feedback.js';
import { DownloadButton } from '../ui/files.js';
import { useAction, useResource } from '../ui/requests.js';
import { countOf, number } from '../ui/wording.js';
import type { Started } from './use-start.js';

const PROGRESS_POLL_MS = 1500;
// Room in the list for jobs that others have made since.
const NEWER_JOBS = 25;

interface StartedJobsProps {
  started: Started[];
  shown: boolean;
  /** Told whether all the jobs have ended, whenever that changes. */
  onChange: (haveEnded: boolean) => void;
}

export function StartedJobs(props: StartedJobsProps): VNode {
  const section = useFocusOnMount<HTMLElement>();
  // Below the form, the result would arrive out of sight. Someone who has moved on is left where they are.
  useEffect(() => {
    const card = section.current!;
    const growth = new ResizeObserver(
      () => card === document.activeElement && card.scrollIntoView({ block: 'nearest' }),
    );
    growth.observe(card);
    return () => growth.disconnect();
  }, []);
  const isOne = props.started.length === 1;
  return (
    <section class="card stack" aria-label={isOne ? 'Job' : 'Files'} tabIndex={-1} ref={section}>
      {isOne ? <OneJob {...props} /> : <SeveralJobs {...props} />}
    </section>
  );
}

function OneJob({ started, shown, onChange }: StartedJobsProps): VNode {
  const { id, input } = started[0]!;
  const followed = useJob(id, shown);
  const hasEnded = followed.value ? !isUnderWay(followed.value) : Boolean(followed.error);
  useEffect(() => onChange(hasEnded), [hasEnded]);
  return <JobView followed={followed}>{(job) => <SideBySide job={job} source={input.source} shown={shown} />}</JobView>;
}

function SeveralJobs({ started, shown, onChange }: StartedJobsProps): VNode {
  const client = useClient();
  const formats = useFormats().value ?? [];
  const known = useRef(new Map<string, Job>()).current;
  const followed = useResource(
    (signal) => readJobs(client, started, known, signal),
    [shown],
    shown ? (jobs) => (jobs.some(isUnderWay) ? PROGRESS_POLL_MS : ENDED_POLL_MS) : undefined,
  );
  const haveEnded = followed.value?.every((job) => !isUnderWay(job)) ?? false;
  useEffect(() => onChange(haveEnded), [haveEnded]);
  const download = useAction();

  async function zip(jobs: Job[]): Promise<Blob> {
    const files: File[] = [];
    for (const job of jobs) {
      for (const to of job.to) {
        const bytes = await correctedResult(client.jobs, job, to);
        files.push(new File([bytes], resultName(job, to, formats, bytes.type)));
      }
    }
    return downloadZip(files).blob();
  }

  function readAgain({ id }: Job): void {
    known.delete(id);
    followed.reload();
  }

  return (
    <Loaded from={followed}>
      {(jobs) => {
        const completed = jobs.filter(({ status }) => status === 'completed');
        return (
          <>
            <div class="row">
              <h2 class="grow" aria-live="polite">
                {number(completed.length)} of {countOf(jobs.length, 'file')} translated
              </h2>
              {completed.length > 0 && (
                <DownloadButton name="translations.zip" load={() => zip(completed)} action={download}>
                  {completed.length === jobs.length ? 'Download all' : `Download ${number(completed.length)}`}
                </DownloadButton>
              )}
            </div>
            <Failure error={download.error} />
            <ul class="list">
              {jobs.map((job) => (
                <JobRow key={job.id} job={job} onChange={() => readAgain(job)} />
              ))}
            </ul>
          </>
        );
      }}
    </Loaded>
  );
}

/** In one call, unless newer jobs have pushed some of these out of the list. A deleted job is left out. */
async function readJobs(
  { jobs }: TranspliceClient,
  started: Started[],
  known: Map<string, Job>,
  signal: AbortSignal,
): Promise<Job[]> {
  const list = await jobs.list({ limit: started.length + NEWER_JOBS }, { signal });
  for (const { id } of started) {
    const last = known.get(id);
    try {
      const listed = list.jobs.find((job) => job.id === id);
      known.set(id, listed ?? (last && !isUnderWay(last) ? last : await jobs.get(id, { translations: false, signal })));
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 404)) throw error;
      known.delete(id);
    }
  }
  return started.flatMap(({ id }) => known.get(id) ?? []);
}
