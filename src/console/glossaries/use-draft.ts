import { useMemo, useState } from 'preact/hooks';
import { ApiError, type Glossary } from 'transplice/client';
import { useClient } from '../session.js';
import { useUnsaved } from '../unsaved.js';
import { merge, tableOf, termsOf, type Clash, type Table } from './table.js';

/** What someone else did that a save cannot take in unasked. Without a revision, they deleted the glossary. */
export interface Conflict {
  revision?: string;
  clashes: Clash[];
}

export interface Draft {
  /** The glossary as it was last read. */
  base: Glossary;
  table: Table;
  isChanged: boolean;
  conflict?: Conflict;
  edit: (table: Table) => void;
  /** `winner` answers the conflict that is shown. */
  save: (winner?: 'mine' | 'theirs') => Promise<void>;
  /** Drops the edits, and reads the glossary again. */
  reload: () => Promise<void>;
}

/** A glossary being edited. A save writes only this person's changes, over whatever others have saved meanwhile. */
export function useDraft(first: Glossary): Draft {
  const { glossaries } = useClient();
  const [{ base, edited, conflict }, setState] = useState<{ base: Glossary; edited?: Table; conflict?: Conflict }>({
    base: first,
  });
  const stored = useMemo(() => tableOf(base), [base]);
  const table = edited ?? stored;
  const { name } = base;
  useUnsaved(edited !== undefined);

  const reload = async (): Promise<void> => setState({ base: await glossaries.get(name) });

  async function save(winner?: 'mine' | 'theirs'): Promise<void> {
    const mine = termsOf(table);
    const latest = await glossaries.get(name).catch(unless('not_found'));
    const { merged, clashes } = latest
      ? merge(base, mine, latest, winner ?? 'mine')
      : { merged: { ...base, ...mine }, clashes: [] };
    const isAnswered = winner !== undefined && conflict?.revision === latest?.revision;
    if ((!latest || clashes.length > 0) && !isAnswered) {
      return setState({ base, edited, conflict: { revision: latest?.revision, clashes } });
    }
    const saved = await glossaries
      .put(name, merged, { replaces: latest?.revision ?? null })
      .catch(unless('glossary_changed'));
    return saved ? reload() : save();
  }

  return {
    base,
    table,
    isChanged: edited !== undefined,
    conflict,
    edit: (next) => setState({ base, edited: next }),
    save,
    reload,
  };
}

function unless(code: string): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ApiError && error.code === code)) throw error;
  };
}
