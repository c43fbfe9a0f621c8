import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Job } from 'transplice/client';
import { useFormats, type FormatFacts } from '../formats.js';
import { linkTo } from '../navigation.js';
import { Preview } from '../preview/preview.js';
import { useClient } from '../session.js';
import type { Source } from '../translate/job-form.js';
import { Choice, Select, type Option } from '../ui/controls.js';
import { Failure, Loaded } from '../ui/feedback.js';
import { saveFile } from '../ui/files.js';
import { useAction, useResource, type Action } from '../ui/requests.js';
import { nameOf } from '../ui/wording.js';
import { sourceLanguageOf } from './job-status.js';
import { correctedResult, resultName } from './result-file.js';

export type View = 'page' | 'markup';

/** The ways in which a document of this format can be shown. */
export function viewsOf({ preview }: FormatFacts): Option<View>[] {
  if (preview !== 'page' && preview !== 'markdown') return preview ? [['page', 'Document']] : [];
  return [
    ['page', 'Page'],
    ['markup', 'Markup'],
  ];
}

export function WithFormat({ job, children }: { job: Job; children: (format: FormatFacts) => VNode }): VNode {
  return <Loaded from={useFormats()}>{(formats) => children(formats.find(({ id }) => id === job.format)!)}</Loaded>;
}

export function TargetSelect({
  job,
  ...choice
}: {
  job: Job;
  value: string;
  onChange: (to: string) => void;
}): VNode | null {
  if (job.to.length === 1) return null;
  return <Select label="Language" options={job.to.map((tag) => [tag, nameOf(tag)])} {...choice} />;
}

/** Fetches at the click, so that the file is in the language now chosen and holds the latest corrections. */
export function DownloadResult({ job, to, action }: { job: Job; to: string; action: Action }): VNode {
  const { jobs } = useClient();
  const formats = useFormats().value ?? [];
  async function download(): Promise<void> {
    const bytes = await correctedResult(jobs, job, to);
    saveFile(bytes, resultName(job, to, formats, bytes.type));
  }
  return (
    <button type="button" aria-disabled={action.busy} onClick={({ detail }) => detail < 2 && action.run(download)}>
      Download
    </button>
  );
}

/** The gateway gives no source document back, so only the page that sent one can show it. */
export function SideBySide({ job, source, shown }: { job: Job; source: Source; shown: boolean }): VNode {
  const [to, setTo] = useState(job.to[0]!);
  const [view, setView] = useState<View>('page');
  const download = useAction();
  return (
    <WithFormat job={job}>
      {(format) => (
        <>
          <div class="toolbar">
            <TargetSelect job={job} value={to} onChange={setTo} />
            {viewsOf(format).length > 1 && (
              <Choice label="Show as" value={view} options={viewsOf(format)} onChange={setView} />
            )}
            <span class="row aside">
              <a class="button" href={linkTo('jobs', job.id, job.to.length > 1 ? { to } : {})}>
                Review
              </a>
              <DownloadResult job={job} to={to} action={download} />
            </span>
          </div>
          <Failure error={download.error} />
          {format.binary ? (
            <p class="muted">
              {format.name} files have no preview here. Review or download the translation to read it.
            </p>
          ) : (
            // Read again on coming back, as a review may have changed it.
            shown && <Previews job={job} to={to} format={format} view={view} source={source} />
          )}
        </>
      )}
    </WithFormat>
  );
}

interface PreviewsProps {
  job: Job;
  to: string;
  /** Not a binary one. */
  format: FormatFacts;
  view: View;
  source?: Source;
}

export function Previews({ job, to, format, view, source }: PreviewsProps): VNode {
  const { jobs } = useClient();
  const decoding = format.decoding!;
  const result = useResource(async (signal) => ({ to, bytes: await correctedResult(jobs, job, to, signal) }), [to]);
  const isArray = result.value?.bytes.type.includes('json') ?? false;
  const shownAs = isArray || view === 'markup' ? 'source' : format.preview;
  return (
    <div class={source && 'columns'}>
      {source && (
        <div class="pane">
          <h3>Source</h3>
          <Preview title="Source" content={{ ...source, decoding }} language={sourceLanguageOf(job)} as={shownAs} />
        </div>
      )}
      <div class="pane">
        <h3>Translation</h3>
        <Loaded from={result}>
          {({ bytes, to: language }) => (
            <Preview
              title="Translation"
              content={{ bytes, decoding, charset: 'utf-8' }}
              language={language}
              as={shownAs}
            />
          )}
        </Loaded>
      </div>
    </div>
  );
}
