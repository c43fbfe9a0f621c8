import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CorrectionList } from 'transplice/client';
import { linkTo, setParams, usePaging, useParams } from '../navigation.js';
import { useImport } from '../review/import.js';
import { ReviewerField } from '../review/reviewer.js';
import { useEditing } from '../review/use-editing.js';
import { useClient } from '../session.js';
import { Pager, ParamSearch, Select, type Option } from '../ui/controls.js';
import { Empty, Failure, Loaded } from '../ui/feedback.js';
import { DownloadButton } from '../ui/files.js';
import { useAction, useResource } from '../ui/requests.js';
import { countOf, nameOf, number } from '../ui/wording.js';
import { AddCorrection } from './add-correction.js';
import { CorrectionRow } from './correction-row.js';

const CORRECTIONS_A_PAGE = 50;

export function CorrectionsPage(): VNode {
  const { corrections } = useClient();
  const { from, to, q } = useParams<'from' | 'to' | 'q'>();
  const { cursor, pager } = usePaging();
  const place = JSON.stringify([from, to, q, cursor]);
  const editing = useEditing(place);
  const list = useResource(
    (signal) => corrections.list({ from, to, q, cursor, limit: CORRECTIONS_A_PAGE }, { signal }),
    [place],
  );
  const importing = useImport('Import TMX', list.reload);
  const download = useAction();
  const [isAdding, setAdding] = useState(false);
  const languages = list.value?.languages ?? [];

  return (
    <div class="stack">
      <div class="row">
        <h1 class="grow">Corrections</h1>
        {importing.button}
        <DownloadButton
          name={`${['corrections', from, to].filter(Boolean).join('-')}.tmx`}
          load={() => corrections.export({ from, to })}
          action={download}
        >
          Export TMX
        </DownloadButton>
        <button type="button" aria-expanded={isAdding} onClick={() => setAdding(true)}>
          Add correction
        </button>
      </div>
      <Failure error={download.error} />
      {importing.outcome}
      {isAdding && (
        <AddCorrection
          from={from ?? languages[0]?.from}
          to={to ?? languages[0]?.to}
          onAdded={list.reload}
          onClose={() => setAdding(false)}
        />
      )}
      <div class="card stack">
        <div class="toolbar">
          <ParamSearch name="q" label="Search" />
          <Select
            label="Languages"
            value={from && to ? `${from} ${to}` : ''}
            options={pairsOf(languages)}
            onChange={(pair) => setParams({ from: pair.split(' ')[0], to: pair.split(' ')[1] })}
          />
          <ReviewerField />
        </div>
        <Loaded from={list}>
          {(page) =>
            page.corrections.length > 0 || page.cursor || cursor ? (
              <>
                {!q && (
                  <p class="muted" role="status">
                    {countOf(page.total, 'correction')}, the last changed first
                  </p>
                )}
                <ul class="list" aria-label="Corrections" {...editing.list}>
                  {page.corrections.map((correction) => (
                    <CorrectionRow
                      key={correction.id}
                      correction={correction}
                      editing={editing}
                      onChange={(now) =>
                        // In its place, so that the list does not move under the user.
                        list.change((last) => ({
                          ...last,
                          corrections: last.corrections.map((one) => (one.id === now.id ? now : one)),
                        }))
                      }
                    />
                  ))}
                </ul>
                <Pager {...pager(page.cursor)} />
              </>
            ) : q || from || to ? (
              <Empty title="No correction matches">Try other words or languages.</Empty>
            ) : (
              <Empty title="No corrections yet">
                A correction is a person’s translation, which every later job uses at no cost. Edit a segment on{' '}
                <a href={linkTo('jobs')}>a job’s page</a>, add one here, or import a TMX file.
              </Empty>
            )
          }
        </Loaded>
      </div>
    </div>
  );
}

function pairsOf(languages: CorrectionList['languages']): Option<string>[] {
  const pairs = languages.map(({ from, to, count }): Option<string> => [
    `${from} ${to}`,
    `${nameOf(from)} to ${nameOf(to)} (${number(count)})`,
  ]);
  return [['', 'All'], ...pairs];
}
