import type { VNode } from 'preact';
import type { Correction, JobSegment } from 'transplice/client';
import { useClient } from '../session.js';
import { Badge, Failure } from '../ui/feedback.js';
import { useAction } from '../ui/requests.js';
import { capitalized, number } from '../ui/wording.js';
import { CorrectionEditor, isConflict, type Stored } from './correction-editor.js';
import { MarkedWording } from './marks.js';
import { reviewerName } from './reviewer.js';
import type { Editing } from './use-editing.js';

interface SegmentRowProps {
  segment: JobSegment;
  to: string;
  editing: Editing;
  /** Closes the editor and opens the next segment's. Absent for the last. */
  editNext: (() => void) | undefined;
  readStored: () => Promise<Stored>;
  onSaved: (correction: Correction) => void;
}

export function SegmentRow({ segment, to, editing, editNext, readStored, onSaved }: SegmentRowProps): VNode {
  const { id, from, source, target, origin, warnings } = segment;
  const { corrections } = useClient();
  const approval = useAction();
  const subject = canCorrect(segment, to) && {
    from: from!,
    to,
    source,
    target: target ?? source,
    version: segment.correction?.version ?? 0,
  };

  async function approve(button: HTMLElement): Promise<void> {
    if (!subject) return;
    const { version: replaces, ...texts } = subject;
    try {
      const saved = await corrections.save({ ...texts, replaces, author: reviewerName() });
      // The button goes with the warning.
      if (document.activeElement === button) button.parentElement!.querySelector<HTMLElement>('[data-edit]')!.focus();
      onSaved(saved);
    } catch (error) {
      if (!isConflict(error)) throw error;
      await readStored();
      throw new Error('Someone else has corrected this meanwhile. Their text is shown now.', { cause: error });
    }
  }

  function edit(): void {
    approval.clear();
    editing.open(id);
  }

  return (
    <li class="phrase segment" data-row={id}>
      <div class="pane">
        <MarkedWording text={source} language={from} />
        <p class="muted">{placeOf(segment)}</p>
        {segment.note && (
          <p class="muted" dir="auto">
            {segment.note}
          </p>
        )}
      </div>
      <div class="pane">
        {subject && editing.id === id ? (
          <CorrectionEditor
            subject={subject}
            readStored={readStored}
            hasNext={editNext !== undefined}
            onSaved={(correction, goesOn) => {
              onSaved(correction);
              if (goesOn && editNext) editNext();
              else editing.close();
            }}
            onCancel={() => editing.close()}
          />
        ) : (
          <>
            <div onDblClick={subject ? edit : undefined}>
              {target === null ? <p class="muted">Not translated</p> : <MarkedWording text={target} language={to} />}
            </div>
            <p class="row">
              {origin && <Badge tone={origin === 'person' ? 'good' : 'plain'}>{capitalized(origin)}</Badge>}
              {segment.partlyCorrected && <Badge tone="good">Partly corrected</Badge>}
              {warnings.length > 0 && <Badge tone="warn">Doubtful</Badge>}
              <span class="grow" />
              {subject && warnings.length > 0 && (
                <button
                  type="button"
                  class="quiet"
                  aria-label={`Approve segment ${id}`}
                  aria-disabled={approval.busy}
                  onClick={({ currentTarget }) => approval.run(() => approve(currentTarget))}
                >
                  Approve
                </button>
              )}
              {subject && (
                <button type="button" class="quiet" data-edit aria-label={`Edit segment ${id}`} onClick={edit}>
                  Edit
                </button>
              )}
            </p>
            <Failure error={approval.error} />
          </>
        )}
        {warnings.map(({ message }) => (
          <p class="doubt">{message}</p>
        ))}
      </div>
    </li>
  );
}

/** A correction belongs to a pair of languages. */
export function canCorrect({ from }: JobSegment, to: string): boolean {
  return from !== null && from !== to;
}

function placeOf({ id, key, role, section, item, line }: JobSegment): string {
  const place = [`#${id}`, key, role, section, item !== undefined && `text[${item}]`, line && `line ${number(line)}`];
  return place.filter(Boolean).join(' · ');
}
