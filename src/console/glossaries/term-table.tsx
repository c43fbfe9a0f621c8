import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Pager, Search } from '../ui/controls.js';
import { Empty } from '../ui/feedback.js';
import { nameOf, number, writtenIn } from '../ui/wording.js';
import { KEEP, newRow, type Row, type Table } from './table.js';

const PAGE_ROWS = 50;

interface TermTableProps {
  table: Table;
  from: string | null;
  /** While it is being saved, since what was typed meanwhile would be replaced. */
  isLocked: boolean;
  onChange: (table: Table) => void;
}

/** Its search and pages only choose what is shown, so they leave every edit in place. */
export function TermTable({ table, from, isLocked, onChange }: TermTableProps): VNode {
  const { languages, rows } = table;
  const [{ query, page }, setView] = useState({ query: '', page: 0 });
  // Not on every key press, or a row would vanish while it is edited.
  const matching = useMemo(() => indexesOf(rows, query), [query, rows.length, rows[0]?.id]);
  const start = Math.min(page, Math.max(0, Math.ceil(matching.length / PAGE_ROWS) - 1)) * PAGE_ROWS;
  const end = Math.min(start + PAGE_ROWS, matching.length);
  const turn = (pages: number) => () => setView({ query, page: start / PAGE_ROWS + pages });
  const change = (next: Row[]): void => void (isLocked || onChange({ languages, rows: next }));

  const addButton = useRef<HTMLButtonElement>(null);
  const body = useRef<HTMLTableSectionElement>(null);
  const [added, setAdded] = useState(0);
  useLayoutEffect(() => void (added && body.current?.querySelector('input')?.focus()), [added]);
  const add = (): void => {
    change([newRow(), ...rows]);
    setView({ query: '', page: 0 });
    setAdded(added + 1);
  };

  function showRow(index: number): VNode {
    const row = rows[index]!;
    const name = row.source || 'the new term';
    const setCell = (column: string, text: string): void =>
      change(rows.with(index, { ...row, cells: { ...row.cells, [column]: text } }));
    const remove = (): void => {
      change(rows.toSpliced(index, 1));
      addButton.current!.focus();
    };
    return (
      <tr key={row.id}>
        <td>
          <input
            type="text"
            aria-label="Source term"
            {...writtenIn(from)}
            readOnly={isLocked}
            value={row.source}
            onInput={({ currentTarget }) => change(rows.with(index, { ...row, source: currentTarget.value }))}
          />
        </td>
        {languages.map((to) => (
          <td key={to}>
            <input
              type="text"
              aria-label={`${nameOf(to)} for ${name}`}
              {...writtenIn(to)}
              readOnly={isLocked}
              value={row.cells[to] ?? ''}
              onInput={({ currentTarget }) => setCell(to, currentTarget.value)}
            />
          </td>
        ))}
        <td>
          <input
            type="checkbox"
            aria-label={`Keep ${name}`}
            disabled={isLocked}
            checked={Boolean(row.cells[KEEP])}
            onChange={({ currentTarget }) => setCell(KEEP, currentTarget.checked ? 'kept' : '')}
          />
          <button type="button" class="quiet" aria-label={`Remove ${name}`} onClick={remove}>
            Remove
          </button>
        </td>
      </tr>
    );
  }

  return (
    <>
      <div class="toolbar">
        <Search label="Search" value={query} onChange={(text) => setView({ query: text, page: 0 })} />
        <button type="button" ref={addButton} onClick={add}>
          Add term
        </button>
      </div>
      {matching.length === 0 ? (
        <Empty title={query ? 'No term matches' : 'No terms yet'}>Add a term, or import a CSV file.</Empty>
      ) : (
        <div class="terms">
          <table>
            <thead>
              <tr>
                <th>{from ? nameOf(from) : 'Term'}</th>
                {languages.map((to) => (
                  <th key={to}>{nameOf(to)}</th>
                ))}
                <th>Keep</th>
              </tr>
            </thead>
            <tbody ref={body}>{matching.slice(start, end).map(showRow)}</tbody>
          </table>
        </div>
      )}
      <Pager
        summary={`${number(start + 1)} to ${number(end)} of ${number(matching.length)}`}
        onPrevious={start > 0 ? turn(-1) : undefined}
        onNext={end < matching.length ? turn(1) : undefined}
      />
    </>
  );
}

function indexesOf(rows: Row[], query: string): number[] {
  const wanted = query.trim().toLowerCase();
  const matches = ({ source, cells }: Row): boolean =>
    source.toLowerCase().includes(wanted) ||
    Object.entries(cells).some(([column, text]) => column !== KEEP && text.toLowerCase().includes(wanted));
  return rows.flatMap((row, index) => (matches(row) ? [index] : []));
}
