import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Correction, Job, JobSegment, SegmentList } from 'transplice/client';
import { setParams, usePaging, useParams } from '../navigation.js';
import { useClient } from '../session.js';
import { Choice, Pager, ParamSearch, type Option } from '../ui/controls.js';
import { Empty, Loaded } from '../ui/feedback.js';
import { useResource } from '../ui/requests.js';
import { countOf, number } from '../ui/wording.js';
import type { Stored } from './correction-editor.js';
import { ReviewerField } from './reviewer.js';
import { canCorrect, SegmentRow } from './segment-row.js';
import { useEditing } from './use-editing.js';

const SEGMENTS_A_PAGE = 50;
const ORDERS: Option<'document' | undefined>[] = [
  [undefined, 'Doubtful first'],
  ['document', 'In order'],
];

interface SegmentsProps {
  job: Job;
  to: string;
  /** A new value has the list read again. */
  imports: number;
}

/** A page of a job's segments, each beside its translation. */
export function Segments({ job, to, imports }: SegmentsProps): VNode {
  const { jobs, corrections } = useClient();
  const { q, ...params } = useParams<'q' | 'order'>();
  const order = params.order === 'document' ? 'document' : 'doubtful';
  const { cursor, pager } = usePaging();
  const place = JSON.stringify([to, q, order, cursor]);
  const editing = useEditing(place);
  const read = (signal?: AbortSignal): Promise<SegmentList> =>
    jobs.segments(job.id, { to, q, order, cursor, limit: SEGMENTS_A_PAGE }, { signal });
  const list = useResource(
    async (signal) => ({ ...(await read(signal)), to, cursorHere: cursor }),
    [place, job.status, imports],
  );

  // The pager is below the list, and reading goes on at the top of the next page.
  const top = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (top.current!.getBoundingClientRect().top < 0) top.current!.scrollIntoView();
  }, [list.value?.cursorHere]);

  // "Save and next" on a page's last segment turns the page, once its editor has closed, and goes on there.
  const [turningTo, setTurningTo] = useState<string>();
  useEffect(() => {
    if (turningTo !== undefined) pager(turningTo).onNext?.();
  }, [turningTo]);
  useEffect(() => {
    if (turningTo === undefined || list.loading) return;
    const first = list.value?.cursorHere === turningTo ? editableFrom(0) : undefined;
    if (first) editing.open(first);
    setTurningTo(undefined);
  }, [list.loading]);

  function editableFrom(index: number): string | undefined {
    return list.value!.segments.slice(index).find((one) => canCorrect(one, to))?.id;
  }

  function editorAfter(index: number): (() => void) | undefined {
    const [next, nextPage] = [editableFrom(index + 1), list.value!.cursor];
    if (next !== undefined) return () => editing.close(next);
    if (nextPage === null) return undefined;
    return () => {
      editing.close();
      setTurningTo(nextPage);
    };
  }

  async function readStored({ id }: JobSegment): Promise<Stored> {
    const now = (await read()).segments.find((segment) => segment.id === id);
    list.reload();
    // A search may no longer find the segment. The correction that it had when it was listed is then all that is known.
    const stored = (now ?? list.value?.segments.find((segment) => segment.id === id))?.correction;
    if (!stored) return { target: null, version: 0 };
    const [latest] = await corrections.history(stored.id);
    return { ...latest!, target: now?.target ?? latest!.target };
  }

  function show(saved: Correction, edited: JobSegment): void {
    const { id, version, target } = saved;
    const corrected = {
      target,
      origin: 'person',
      warnings: [],
      partlyCorrected: undefined,
      correction: { id, version },
    };
    list.change((page) => ({
      ...page,
      segments: page.segments.map((one) =>
        one.source === edited.source && one.from === edited.from ? ({ ...one, ...corrected } as JobSegment) : one,
      ),
    }));
  }

  return (
    <div class="stack" ref={top}>
      <div class="toolbar">
        <ParamSearch name="q" label="Search" />
        <Choice
          label="Order"
          value={order === 'document' ? order : undefined}
          options={ORDERS}
          onChange={(chosen) => setParams({ order: chosen })}
        />
        <ReviewerField />
      </div>
      <Loaded from={list}>
        {({ segments, total, doubtful, cursor: nextCursor, to: language }) => (
          <>
            <div class="row muted">
              <p class="grow" role="status">
                {list.loading ? 'Loading…' : summaryOf(total, doubtful, q)}
              </p>
              <p class="keys">
                <kbd>↑</kbd> <kbd>↓</kbd> move, <kbd>Enter</kbd> edits and saves, <kbd>Ctrl+Shift+Enter</kbd> saves and
                edits the next
              </p>
            </div>
            {segments.length === 0 && q && <Empty title="No segment matches">Try other words.</Empty>}
            <ul class="list" aria-label="Segments" inert={list.loading && editing.id === undefined} {...editing.list}>
              {segments.map((segment, index) => (
                <SegmentRow
                  key={`${language} ${segment.id}`}
                  segment={segment}
                  to={language}
                  editing={editing}
                  editNext={editorAfter(index)}
                  readStored={() => readStored(segment)}
                  onSaved={(saved) => show(saved, segment)}
                />
              ))}
            </ul>
            <Pager {...pager(nextCursor)} />
          </>
        )}
      </Loaded>
    </div>
  );
}

function summaryOf(total: number, doubtful: number, q: string | undefined): string {
  if (q) return `${countOf(total, 'segment')} found.`;
  const doubts = doubtful > 0 ? `, ${number(doubtful)} doubted by the checks` : '';
  return `${countOf(total, 'segment')}${doubts}. What you save holds for later jobs too.`;
}
