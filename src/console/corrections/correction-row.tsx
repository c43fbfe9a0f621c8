import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Correction, CorrectionRevision } from 'transplice/client';
import { CorrectionEditor, isConflict, type Stored } from '../review/correction-editor.js';
import { MarkedWording } from '../review/marks.js';
import { reviewerName } from '../review/reviewer.js';
import type { Editing } from '../review/use-editing.js';
import { useClient } from '../session.js';
import { Failure, Loaded } from '../ui/feedback.js';
import { useAction, useResource } from '../ui/requests.js';
import { nameOf, time } from '../ui/wording.js';

/** A deleted one stays in view, so that it can be brought back. */
export type Row = Correction & { isDeleted?: boolean };

interface CorrectionRowProps {
  correction: Row;
  editing: Editing;
  onChange: (now: Row) => void;
}

export function CorrectionRow({ correction, editing, onChange }: CorrectionRowProps): VNode {
  const { id, from, to, source, target, isDeleted } = correction;
  const version = isDeleted ? 0 : correction.version;
  const { corrections } = useClient();
  const action = useAction();
  const [showsHistory, setShowsHistory] = useState(false);

  async function readStored(): Promise<Stored> {
    const latest = (await corrections.history(id)).at(0);
    if (latest?.target) {
      onChange({ ...correction, ...latest, target: latest.target, isDeleted: false });
      return latest;
    }
    onChange({ ...correction, isDeleted: true });
    return { target: null, version: 0 };
  }

  function write(change: () => Promise<Row>): void {
    action.run(async () => {
      try {
        onChange(await change());
      } catch (error) {
        if (!isConflict(error)) throw error;
        await readStored();
        throw new Error('Someone else has changed this meanwhile. It is shown as it is now.', { cause: error });
      }
    });
  }

  const restore = (text: string): void =>
    write(() => corrections.save({ from, to, source, target: text, replaces: version, author: reviewerName() }));
  const remove = (): void =>
    write(async () => {
      await corrections.delete(id, { replaces: version, author: reviewerName() });
      return { ...correction, isDeleted: true };
    });

  return (
    <li class="phrase segment" data-row={id}>
      <div class="pane">
        <MarkedWording text={source} language={from} />
        <p class="muted">
          {nameOf(from)} to {nameOf(to)}
        </p>
      </div>
      <div class="pane">
        {editing.id === id ? (
          <CorrectionEditor
            subject={{ from, to, source, target, version }}
            readStored={readStored}
            onSaved={(saved) => {
              onChange(saved);
              editing.close();
            }}
            onCancel={() => editing.close()}
          />
        ) : (
          <>
            <div class={isDeleted ? 'unserved' : undefined}>
              <MarkedWording text={target} language={to} />
            </div>
            <p class="row">
              <span class="muted grow">
                {isDeleted ? 'Deleted. Later jobs are translated without it.' : byline(correction)}
              </span>
              <button
                type="button"
                class="quiet"
                aria-expanded={showsHistory}
                onClick={() => setShowsHistory(!showsHistory)}
              >
                History
              </button>
              <button
                type="button"
                class="quiet"
                aria-disabled={action.busy}
                // The second click of a double click would undo the first.
                onClick={({ detail }) => detail < 2 && (isDeleted ? restore(target) : remove())}
              >
                {isDeleted ? 'Undo' : 'Delete'}
              </button>
              <button type="button" class="quiet" data-edit onClick={() => editing.open(id)}>
                Edit
              </button>
            </p>
            <Failure error={action.error} />
          </>
        )}
        {showsHistory && <History correction={correction} onRestore={editing.id === id ? undefined : restore} />}
      </div>
    </li>
  );
}

function History({ correction, onRestore }: { correction: Row; onRestore?: (target: string) => void }): VNode {
  const { corrections } = useClient();
  const history = useResource((signal) => corrections.history(correction.id, { signal }), [correction]);
  return (
    <div class="history" role="group" aria-label="History">
      <Loaded from={history}>
        {(revisions) => (
          <ol>
            {revisions.map(({ target, version, ...revision }, index) => (
              <li key={version} class="pane">
                {target === null ? (
                  <p class="muted">Deleted</p>
                ) : (
                  <MarkedWording text={target} language={correction.to} />
                )}
                <p class="row muted">
                  <span class="grow">{byline(revision)}</span>
                  {onRestore && index > 0 && target !== null && (
                    <button
                      type="button"
                      class="quiet"
                      aria-label={`Restore version ${version}`}
                      onClick={() => onRestore(target)}
                    >
                      Restore
                    </button>
                  )}
                </p>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </div>
  );
}

function byline({ author, updatedAt, via, note }: Omit<CorrectionRevision, 'target' | 'version'>): string {
  return [author, time(updatedAt), via !== 'api' && `from ${via.toUpperCase()}`, note].filter(Boolean).join(' · ');
}
