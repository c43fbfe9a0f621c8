import type { VNode } from 'preact';
import type { Job, JobStatus } from 'transplice/client';
import { describeWait } from '../../core/job-wording.js';
import { UNDETERMINED } from '../../core/languages.js';
import { useClient } from '../session.js';
import { Badge, type Tone } from '../ui/feedback.js';
import type { Action } from '../ui/requests.js';
import { capitalized, countOf, nameOf, namesOf, number, time } from '../ui/wording.js';

export const STATUS_TONES: Record<JobStatus, Tone> = {
  queued: 'plain',
  running: 'busy',
  completed: 'good',
  failed: 'bad',
  cancelled: 'warn',
};

export const isUnderWay = ({ status }: Job): boolean => status === 'queued' || status === 'running';

export const NO_TEXT = 'There is no text to translate in this, so the result is the same as the source.';

export const hasNoText = (usage: Job['usage']): boolean =>
  usage.sentCharacters + usage.memoryCharacters + (usage.correctionCharacters ?? 0) === 0;

/** What was not sent because it was known, such as `120 from memory`. */
export function savingsOf({ memoryCharacters, correctionCharacters }: Job['usage']): string[] {
  return Object.entries({ memory: memoryCharacters, corrections: correctionCharacters }).flatMap(([source, count]) =>
    count ? `${number(count)} from ${source}` : [],
  );
}

export const sourceLanguageOf = ({ from }: Job): string | null => (from === UNDETERMINED ? null : from);

/** What tells a job from others: its file, or else its languages. */
export function titleOf(job: Job): string {
  return job.filename ?? languagesOf(job);
}

/** What follows a job's title. */
export function factsOf(job: Job): string[] {
  return [job.filename && languagesOf(job), time(job.createdAt), job.label].flatMap((fact) => fact || []);
}

function languagesOf(job: Job): string {
  const [from, to] = [sourceLanguageOf(job), namesOf(job.to)];
  return from ? `${nameOf(from)} to ${to}` : `Into ${to}`;
}

export function progressOf(job: Job): string {
  const { done, total } = job.progress;
  const parts = done === total ? countOf(total, 'part') : `${number(done)} of ${countOf(total, 'part')}`;
  const wait = describeWait(job);
  return wait ? `${parts} · ${wait}` : parts;
}

export function StatusBadge({ job: { status } }: { job: Job }): VNode {
  return <Badge tone={STATUS_TONES[status]}>{capitalized(status)}</Badge>;
}

/** Cancel and Retry are one button, which keeps the keyboard's focus as one becomes the other. */
export function JobButton({ job, action, onDone }: { job: Job; action: Action; onDone: () => void }): VNode | null {
  const { jobs } = useClient();
  if (job.status === 'completed') return null;
  const verb = isUnderWay(job) ? 'cancel' : 'retry';
  return (
    <button
      type="button"
      aria-disabled={action.busy}
      // The second click of a double click would undo the first.
      onClick={({ detail }) => detail < 2 && action.run(() => jobs[verb](job.id).finally(onDone))}
    >
      {capitalized(verb)}
    </button>
  );
}
