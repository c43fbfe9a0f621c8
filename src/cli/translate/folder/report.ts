import { counted, listed, print, tell } from '../../terminal.js';
import type { Orphan, OutputFolder, State } from './output-folder.js';
import type { Target } from './survey.js';

const CURES = 'Overwrite it with --force, or bring it up to date yourself and give --keep-edits.';

/** Why a file in each of these states is left as it is, though it is out of date. */
export const OBSTACLES: Partial<Record<State, string>> = {
  editedAndStale: `it was edited, and its source or the options have changed since. ${CURES}`,
  foreign: `it was edited, or not written by this command. ${CURES}`,
  taken: 'it was made from another source. Name another place with --out, or overwrite it with --force.',
  outside: 'a link on the way to it leads out of --out. Write it all the same with --force.',
};

const FINDINGS: Partial<Record<State, string>> = {
  missing: 'missing',
  stale: 'stale',
  unrecorded: 'not in the manifest',
  editedAndStale: 'stale, and edited',
  foreign: 'not written by this command',
  taken: 'made from another source',
  outside: 'out of date, behind a link that leads out',
};

/** Prints what is out of date, and gives whether all is well. */
export function printCheck(folder: OutputFolder, targets: Target[], orphans: Orphan[]): boolean {
  const findings = [
    ...targets.flatMap(({ wanted, state }) => (FINDINGS[state] ? [[wanted.output, FINDINGS[state]]] : [])),
    ...orphans.map(({ output, isEdited }) => [output, `orphaned${isEdited ? ', and edited' : ''}: its source is gone`]),
  ];
  for (const [output, finding] of findings) print(`${folder.pathOf(output!)}: ${finding}`);
  if (findings.length > 0) {
    const cure = orphans.length > 0 ? 'with --prune in place of --check' : 'without --check';
    tell(`Out of date: ${counted(findings.length, 'file')}. Run the command ${cure}.`);
  }
  return findings.length === 0;
}

export function tellStanding(folder: OutputFolder, targets: Target[]): void {
  const pathsIn = (wantedState: State): string[] =>
    targets.filter(({ state }) => state === wantedState).map(({ wanted }) => folder.pathOf(wanted.output));
  const [current, edited] = [pathsIn('current'), pathsIn('edited')];
  if (current.length > 0) tell(`Up to date: ${counted(current.length, 'file')} in ${folder.layout.out}.`);
  if (edited.length > 0) {
    tell(`Kept ${counted(edited.length, 'edited file')}, which only --force overwrites: ${listed(edited)}.`);
  }
}
