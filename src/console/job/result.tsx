import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Job } from 'transplice/client';
import { withTranslatedExtension } from '../../core/translated-name.js';
import { useFormats, type FormatFacts } from '../formats.js';
import { Preview } from '../preview/preview.js';
import { useClient } from '../session.js';
import type { Source } from '../translate/job-form.js';
import { Choice, Select } from '../ui/controls.js';
import { Loaded } from '../ui/feedback.js';
import { useResource } from '../ui/requests.js';
import { nameOf } from '../ui/wording.js';
import { sourceLanguageOf } from './job-status.js';

const VIEWS = [
  [true, 'Page'],
  [false, 'Markup'],
] as const;

interface ResultProps {
  job: Job;
  source: Source | undefined;
}

export function Result(props: ResultProps): VNode {
  return (
    <Loaded from={useFormats()}>
      {(formats) => <Panes {...props} format={formats.find(({ id }) => id === props.job.format)!} />}
    </Loaded>
  );
}

function Panes({ job, source, format }: ResultProps & { format: FormatFacts }): VNode {
  const { decoding } = format;
  const { jobs } = useClient();
  const [to, setTo] = useState(job.to[0]!);
  const [wantsPage, setWantsPage] = useState(true);
  const result = useResource(async (signal) => ({ to, bytes: await jobs.result(job.id, { to, signal }) }), [to]);
  const isArray = result.value?.bytes.type.includes('json') ?? false;
  const isPage = (format.preview === 'page' || format.preview === 'markdown') && !isArray;
  const shownAs = isArray || (isPage && !wantsPage) ? 'source' : format.preview;
  const [, stem, extension] = /^(.+?)(\.\w+)?$/s.exec(withTranslatedExtension(source?.name ?? 'translation'))!;
  const ending = extension ?? (isArray ? '.json' : format.extensions[0]);

  return (
    <>
      <div class="toolbar">
        {job.to.length > 1 && (
          <Select label="Language" value={to} options={job.to.map((tag) => [tag, nameOf(tag)])} onChange={setTo} />
        )}
        {isPage && <Choice label="Show as" value={wantsPage} options={VIEWS} onChange={setWantsPage} />}
        {result.value && <Download bytes={result.value.bytes} name={`${stem}.${result.value.to}${ending}`} />}
      </div>
      {format.binary && (
        <Loaded from={result}>
          {() => <p class="muted">{format.name} files have no preview here. Download the translation to read it.</p>}
        </Loaded>
      )}
      {decoding && (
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
      )}
    </>
  );
}

function Download({ bytes, name }: { bytes: Blob; name: string }): VNode {
  // With its own type, a page opened from this link would be shown under the console's origin.
  const url = useMemo(() => URL.createObjectURL(bytes.slice(0, bytes.size, 'application/octet-stream')), [bytes]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return (
    <a class="button aside" href={url} download={name}>
      Download
    </a>
  );
}
