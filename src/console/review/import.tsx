import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CorrectionImport } from 'transplice/client';
import { useClient } from '../session.js';
import { Failure } from '../ui/feedback.js';
import { FileButton } from '../ui/files.js';
import { useAction } from '../ui/requests.js';
import { countOf, number } from '../ui/wording.js';
import { Chipped } from './marks.js';
import { reviewerName } from './reviewer.js';

const PROBLEMS_SHOWN = 20;

/** A button that takes a TMX or XLIFF file as corrections, and what came of it. */
export function useImport(label: string, onImported: () => void): { button: VNode; outcome: VNode } {
  const { corrections } = useClient();
  const { run, busy, error } = useAction();
  const [report, setReport] = useState<CorrectionImport & { name: string }>();

  async function send(file: File): Promise<void> {
    setReport(undefined);
    if (file.size === 0) throw new Error(`"${file.name}" is empty.`);
    setReport({ ...(await corrections.import(file, { author: reviewerName() })), name: file.name });
    onImported();
  }

  return {
    button: (
      <FileButton
        accept=".tmx,.xlf,.xliff,.sdlxliff,.mqxliff,.xml"
        busy={busy}
        onChoose={([file]) => run(() => send(file))}
      >
        {busy ? 'Importing…' : label}
      </FileButton>
    ),
    outcome: report ? <Report {...report} /> : <Failure error={error} />,
  };
}

function Report({
  name,
  added,
  changed,
  unchanged,
  unreviewed,
  refused,
  problems,
}: CorrectionImport & { name: string }): VNode {
  const others = { changed, 'already stored': unchanged, 'not reviewed': unreviewed, refused };
  const counts = Object.entries(others).flatMap(([outcome, count]) => (count > 0 ? `${number(count)} ${outcome}` : []));
  return (
    <div class={refused > 0 ? 'notice warn' : 'notice good'} role="status">
      {name}: {[`${countOf(added, 'correction')} added`, ...counts].join(', ')}.
      {problems.length > 0 && (
        <ul>
          {problems.slice(0, PROBLEMS_SHOWN).map(({ line, message }) => (
            <li>
              Line {number(line)}: <Chipped text={message} />
            </li>
          ))}
        </ul>
      )}
      {refused > PROBLEMS_SHOWN && <p>These are the first {PROBLEMS_SHOWN} that were refused.</p>}
    </div>
  );
}
