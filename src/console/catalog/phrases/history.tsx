import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Catalog } from 'transplice/client';
import { Badge, Loaded } from '../../ui/feedback.js';
import { useResource } from '../../ui/requests.js';
import { capitalized, nameOf, time } from '../../ui/wording.js';
import type { Row } from './row.js';
import { Wording } from './wording.js';

const FIRST_SHOWN = 10;
/** The most that the gateway gives at once. */
const MOST_SHOWN = 500;

interface HistoryProps {
  api: Catalog;
  row: Row;
  locale: string;
  isSource?: boolean;
  onRestore: (version: number) => void;
}

/** The texts that a phrase has had in one locale, newest first. */
export function History({ api, row, locale, isSource, onRestore }: HistoryProps): VNode {
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const history = useResource(
    (signal) => api.history(row.id, { locale, limit, signal }),
    [limit, row.deleted, row.version, row.translations[locale]?.version],
  );
  const title = `${nameOf(locale)} history`;
  return (
    <div class="history pane" role="group" aria-label={title}>
      <strong>{title}</strong>
      <Loaded from={history}>
        {({ revisions }) => (
          <>
            {revisions.length === 0 && <p class="muted">No text yet.</p>}
            <ol>
              {revisions.map(({ version, createdAt, deleted, origin, stale, context, ...message }, index) => (
                <li key={version} class="pane">
                  {deleted ? <p class="muted">Removed</p> : <Wording message={message} locale={locale} />}
                  {context && <p class="muted">{context}</p>}
                  <p class="row muted">
                    {!isSource && origin && (
                      <Badge tone={origin === 'person' ? 'good' : 'plain'}>{capitalized(origin)}</Badge>
                    )}
                    <span class="grow">
                      {[`Version ${version}`, createdAt && time(createdAt), stale && 'for an earlier source']
                        .filter(Boolean)
                        .join(' · ')}
                    </span>
                    {index > 0 && !deleted && (isSource || !row.deleted) && (
                      <button
                        type="button"
                        class="quiet"
                        aria-label={`Restore version ${version}`}
                        onClick={() => onRestore(version)}
                      >
                        Restore
                      </button>
                    )}
                  </p>
                </li>
              ))}
            </ol>
            {revisions.length === FIRST_SHOWN && limit === FIRST_SHOWN && (
              <button type="button" class="quiet" onClick={() => setLimit(MOST_SHOWN)}>
                Show older
              </button>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
