import type { VNode } from 'preact';
import { GatewayError } from '../../core/errors.js';
import { findLayout } from '../../formats/csv/layout.js';
import { type Cell, rowsOf } from '../../formats/csv/scan-csv.js';

const MAX_ROWS = 200;
const MAX_COLUMNS = 50;

/** The first rows of a CSV file, divided as the gateway divides them. */
export function Table({ title, text }: { title: string; text: string }): VNode {
  const source = text.replace(/^\uFEFF/, '');
  const { dialect, header } = findLayout(source, {});
  const rows: Cell[][] = [];
  try {
    for (const row of rowsOf(source, dialect)) if (rows.push(row.slice(0, MAX_COLUMNS)) > MAX_ROWS) break;
  } catch (error) {
    // The opening of a long file may end inside quotes.
    if (!(error instanceof GatewayError)) throw error;
  }
  return (
    <div class="sheet" role="region" aria-label={title} tabIndex={0} translate={false}>
      <table class="cells">
        <tbody>
          {rows.slice(0, MAX_ROWS).map((row) => (
            <tr>
              {row.map((cell) =>
                row[0]!.start === header?.[0]?.start && cell.text ? (
                  <th scope="col">{cell.text}</th>
                ) : (
                  <td dir="auto">{cell.text}</td>
                ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MAX_ROWS && <p class="muted">Showing the first {MAX_ROWS} rows.</p>}
    </div>
  );
}
