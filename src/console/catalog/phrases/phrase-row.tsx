import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CatalogStatus } from 'transplice/client';
import { useClient } from '../../session.js';
import { Badge, Failure } from '../../ui/feedback.js';
import { useAction } from '../../ui/requests.js';
import { History } from './history.js';
import { PhraseEditor, type Step } from './phrase-editor.js';
import { isConflict, readAgain, versionOf, type Row } from './row.js';
import { sourceSubject, translationSubject } from './subjects.js';
import { TranslationBadges, TranslationView } from './translation-view.js';
import { Wording } from './wording.js';

const OVERTAKEN = 'Someone else has just changed this phrase, so nothing was done. Look at it again.';

/** The keyboard's arrival at a row. Each is a new object. */
export interface Visit {
  id: string;
  /** Whether to open the editor. */
  edits: boolean;
}

interface PhraseRowProps {
  catalog: CatalogStatus;
  listed: Row;
  /** Undefined if the catalog has no targets. */
  locale: string | undefined;
  visit: Visit | undefined;
  onFocus: () => void;
  onMove: (step: 1 | -1, edits: boolean) => void;
  onChanged: () => void;
}

export function PhraseRow({ catalog, listed, locale, visit, onFocus, onMove, onChanged }: PhraseRowProps): VNode {
  const api = useClient().catalog(catalog.name);
  const { sourceLocale } = catalog;
  const [updated, setUpdated] = useState<Row>();
  const row = updated && updated.readAt > listed.readAt ? updated : listed;
  const { id, deleted } = row;
  const [open, setOpen] = useState<{ translation?: boolean; source?: boolean; history?: boolean }>({});
  const [closed, setClosed] = useState<{ step: Step }>();
  const { run, error } = useAction();
  const item = useRef<HTMLLIElement>(null);
  const show = (change: typeof open): void => setOpen((before) => ({ ...before, ...change }));

  function focus(): void {
    const target = ['textarea', '[data-main]', 'button'].map((kind) => item.current?.querySelector<HTMLElement>(kind));
    target.find(Boolean)?.focus({ preventScroll: true });
    item.current?.scrollIntoView({ block: 'nearest' });
  }

  useLayoutEffect(() => {
    if (!visit) return;
    focus();
    if (visit.edits && !deleted) show({ translation: true });
  }, [visit]);
  // Only once the editor has gone, or turning the page would ask about its text.
  useLayoutEffect(() => {
    if (closed) focus();
    if (closed?.step) onMove(closed.step, true);
  }, [closed]);

  async function update(given?: Row): Promise<Row> {
    const now = given ?? (await readAgain(api, [row], { locale }))[0]!;
    setUpdated(now);
    onChanged();
    return now;
  }

  const close = (editor: keyof typeof open) => (step: Step) => {
    show({ [editor]: false });
    setClosed({ step });
  };

  /** For a write that needs no typing. Its button may go with it, so the focus returns to the row. */
  function act(write: () => Promise<unknown>): void {
    run(async () => {
      try {
        await write();
      } catch (refusal) {
        if (!isConflict(refusal)) throw refusal;
        await update();
        throw new Error(OVERTAKEN, { cause: refusal });
      }
      await update();
      setClosed({ step: 0 });
    });
  }

  async function deletePhrase(): Promise<void> {
    if (!confirm(`Delete “${id}” and its translations? Apps will no longer get it.`)) return;
    await api.deletePhrase(id, { ifVersion: versionOf(row) });
    show({ source: false });
  }

  const restore = (version: number, of?: string): void =>
    act(() => api.restore(id, { version, locale: of, ifVersion: versionOf(row, of) }));
  const quiet = (label: string, onClick: () => void, expanded?: boolean): VNode => (
    <button type="button" class="quiet" aria-label={`${label}: ${id}`} aria-expanded={expanded} onClick={onClick}>
      {label}
    </button>
  );

  function onKeyDown(event: KeyboardEvent): void {
    const step = ({ ArrowDown: 1, ArrowUp: -1 } as const)[event.key as 'ArrowDown' | 'ArrowUp'];
    if (!step || !(event.target instanceof HTMLButtonElement) || event.target.form) return;
    event.preventDefault();
    onMove(step, false);
  }

  return (
    <li class="phrase" ref={item} onFocusIn={onFocus} onKeyDown={onKeyDown}>
      <div class="pane">
        {open.source ? (
          <PhraseEditor
            row={row}
            subject={sourceSubject(api, sourceLocale)}
            onUpdate={update}
            onClose={close('source')}
          >
            {!deleted && quiet('Delete phrase', () => act(deletePhrase))}
          </PhraseEditor>
        ) : (
          <div class={deleted ? 'unserved' : undefined}>
            <Wording message={row} locale={sourceLocale} />
          </div>
        )}
        <p class="row muted">
          <span>
            <code>{id}</code> {row.context && <bdi>· {row.context}</bdi>}
          </span>
          {deleted && <Badge tone="bad">Deleted</Badge>}
          {deleted && quiet('Restore', () => restore(row.version))}
          {!deleted && !open.source && quiet('Edit source', () => show({ source: true }))}
          {quiet('History', () => show({ history: !open.history }), open.history ?? false)}
        </p>
      </div>
      {locale === undefined || (deleted && !open.translation) ? (
        <div />
      ) : open.translation ? (
        <PhraseEditor
          row={row}
          subject={translationSubject(api, sourceLocale, locale)}
          isInTurn
          onUpdate={update}
          onClose={close('translation')}
        />
      ) : (
        <div class="translation">
          <div class="pane grow">
            <TranslationView row={row} locale={locale} />
            <p class="row">
              <TranslationBadges row={row} locale={locale} />
              {row.translations[locale]?.origin === 'person' &&
                quiet(catalog.coverage[locale]?.unsupported ? 'Remove' : 'Give back to the machine', () =>
                  act(() => api.deleteTranslation(id, locale, { ifVersion: versionOf(row, locale) })),
                )}
            </p>
          </div>
          <button type="button" data-main aria-label={`Edit ${id}`} onClick={() => show({ translation: true })}>
            Edit
          </button>
        </div>
      )}
      <Failure error={error} />
      {open.history && <History api={api} row={row} locale={sourceLocale} isSource onRestore={restore} />}
      {open.history && locale !== undefined && (
        <History api={api} row={row} locale={locale} onRestore={(version) => restore(version, locale)} />
      )}
    </li>
  );
}
