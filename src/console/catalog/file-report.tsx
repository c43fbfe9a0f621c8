import type { VNode } from 'preact';
import { ApiError } from 'transplice/client';

const MOST_LISTED = 100;

export interface FileReportProps {
  outcome: string;
  /** The heading of `notes`. */
  summary: string;
  notes: string[];
}

/** What an import or an export did, and the entries that it left. */
export function FileReport({ outcome, summary, notes }: FileReportProps): VNode {
  return (
    <>
      <p class="notice good" role="status">
        {outcome}
      </p>
      {notes.length > 0 && (
        <details class="notice warn" open={notes.length <= 3}>
          <summary>{summary}</summary>
          <ul>
            {notes.slice(0, MOST_LISTED).map((note) => (
              <li>{note}</li>
            ))}
          </ul>
        </details>
      )}
    </>
  );
}

/** Whether the gateway could not tell a file's language. */
export function isAboutLocale(error: unknown): error is ApiError {
  return error instanceof ApiError && error.code === 'invalid_request' && error.problem.field === 'locale';
}
