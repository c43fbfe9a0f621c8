import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Glossary } from 'transplice/client';
import { parseLanguage } from '../../core/languages.js';
import { linkTo, navigate } from '../navigation.js';
import { useClient } from '../session.js';
import { Form, TextField } from '../ui/controls.js';
import { Failure, Loaded } from '../ui/feedback.js';
import { DownloadButton } from '../ui/files.js';
import { useAction, useResource } from '../ui/requests.js';
import { countOf, nameOf, namesOf, time } from '../ui/wording.js';
import { confirmDiscard } from '../unsaved.js';
import { ImportFile } from './import-file.js';
import { KEEP } from './table.js';
import { TermTable } from './term-table.js';
import { useDraft, type Conflict, type Draft } from './use-draft.js';

const CLASHES_SHOWN = 20;

export function GlossaryPage({ name }: { name: string }): VNode {
  const { glossaries } = useClient();
  const glossary = useResource((signal) => glossaries.get(name, { signal }), [name]);
  return (
    <div class="stack">
      <h1>{name}</h1>
      <Loaded from={glossary}>{(value) => <Editor key={value.name} first={value} />}</Loaded>
    </div>
  );
}

function Editor({ first }: { first: Glossary }): VNode {
  const { glossaries } = useClient();
  const draft = useDraft(first);
  const action = useAction();
  const { base, table, isChanged, conflict } = draft;
  const { name, revision: replaces } = base;
  const others = Object.keys(base.otherSources ?? {});
  const save = (winner?: 'mine' | 'theirs'): void => void (isChanged && action.run(() => draft.save(winner)));
  const unsavedToo = isChanged ? ' Your unsaved changes go too.' : '';

  async function store(file: File, charset?: string): Promise<void> {
    await glossaries.import(name, file, { charset, replaces });
    await draft.reload();
  }
  async function remove(): Promise<void> {
    if (!confirm(`Delete the glossary “${name}”?${unsavedToo}`)) return;
    await glossaries.delete(name, { replaces });
    navigate(linkTo('glossaries'), { keepsText: true });
  }

  return (
    <>
      <div class="toolbar">
        <span class="muted grow">
          {base.title && `${base.title}. `}Last changed {time(base.updatedAt)}.
          {others.length > 0 && ` Its terms for texts in ${namesOf(others)} are not shown, and a save leaves them.`}
        </span>
        <ImportFile
          action={action}
          store={store}
          mayImport={(file) => confirm(`Replace all terms with those of ${file.name}?${unsavedToo}`)}
        />
        <DownloadButton name={`${name}.csv`} load={() => glossaries.export(name)} action={action}>
          Download CSV
        </DownloadButton>
        <button type="button" onClick={() => action.run(remove)}>
          Delete
        </button>
      </div>
      <Form class="card stack" onSubmit={() => save()}>
        <div class="row">
          <button type="submit" class="primary" aria-disabled={!isChanged || action.busy}>
            Save
          </button>
          <button type="button" onClick={() => (!isChanged || confirmDiscard()) && action.run(draft.reload)}>
            {isChanged ? 'Discard changes' : 'Refresh'}
          </button>
          <span class="muted" role="status">
            {isChanged ? 'Not saved yet' : `${countOf(table.rows.length, 'term')} saved`}
          </span>
        </div>
        <Failure error={action.error} />
        {conflict && <ConflictNotice conflict={conflict} onChoose={save} />}
        <TermTable table={table} from={base.from} isLocked={action.busy} onChange={draft.edit} />
      </Form>
      {base.from && <AddLanguage draft={draft} isLocked={action.busy} />}
    </>
  );
}

function ConflictNotice({
  conflict,
  onChoose,
}: {
  conflict: Conflict;
  onChoose: (winner: 'mine' | 'theirs') => void;
}): VNode {
  const { revision, clashes } = conflict;
  const shown = (text: string): string => (text ? `“${text}”` : 'nothing');
  return (
    <div class="notice warn stack" role="alert">
      <p>
        Nothing was saved: someone else has{' '}
        {revision ? `changed ${countOf(clashes.length, 'term')} that you changed too` : 'deleted this glossary'}.
      </p>
      {revision && (
        <ul>
          {clashes.slice(0, CLASHES_SHOWN).map(({ source, column, mine, theirs }) => (
            <li>
              {source} ({column === KEEP ? 'Keep' : nameOf(column)}): they have {shown(theirs)}, and you have{' '}
              {shown(mine)}.
            </li>
          ))}
        </ul>
      )}
      <div class="row">
        <button type="button" onClick={() => onChoose('mine')}>
          {revision ? 'Save with mine' : 'Store it again'}
        </button>
        {revision && (
          <button type="button" onClick={() => onChoose('theirs')}>
            Save with theirs
          </button>
        )}
      </div>
    </div>
  );
}

function AddLanguage({ draft: { table, edit }, isLocked }: { draft: Draft; isLocked: boolean }): VNode {
  const [{ tag, error }, setTyped] = useState<{ tag: string; error?: string }>({ tag: '' });
  function add(): void {
    if (isLocked) return;
    try {
      edit({ ...table, languages: [...new Set([...table.languages, parseLanguage(tag, 'Language')])] });
      setTyped({ tag: '' });
    } catch (fault) {
      setTyped({ tag, error: (fault as Error).message });
    }
  }
  return (
    <Form class="toolbar" onSubmit={add}>
      <TextField
        label="Language"
        placeholder="es or pt-BR"
        value={tag}
        error={error}
        onChange={(text) => setTyped({ tag: text })}
      />
      <button type="submit">Add language</button>
    </Form>
  );
}
