import { hashOf, needsFilling, SOURCE, type Entry } from '../cell.js';
import type { Snapshot } from '../snapshot.js';
import { steps, type FillState, type Notes } from './fill-state.js';

/** The entries whose translation into a locale a machine should write, in pages. This reads the whole collection. */
export async function* unfilled(snapshot: Snapshot, locale: string): AsyncGenerator<Entry[]> {
  if (snapshot.version === snapshot.head.version) {
    const { missing, stale } = snapshot.coverage(locale);
    if (missing + stale === 0) return;
  }
  for await (const entries of snapshot.scanEntries([locale])) {
    yield entries.filter((entry) => needsFilling(entry, locale));
  }
}

/** Marks as wanted the cells that new versions left missing or stale. Only a new target needs a scan of the collection. */
export async function discover(
  snapshot: Snapshot,
  fillState: FillState,
  notes: Notes,
  targets: readonly string[],
): Promise<void> {
  const since = Number(notes.version ?? 0);
  if (since === snapshot.version) return;
  const earlier = JSON.parse(notes.targets ?? '[]') as string[];
  const kept = targets.filter((locale) => earlier.includes(locale));
  const failing = Object.keys(notes).flatMap((name) =>
    name.startsWith('failed:') && notes[name] !== '0' ? [name.slice('failed:'.length)] : [],
  );

  // Whether each cell really needs filling is decided when it is due.
  for await (const touches of kept.length + failing.length > 0 ? snapshot.touches(since) : []) {
    for (const locale of new Set([...kept, ...failing])) {
      const list = touches.flatMap((touch) => {
        if (touch.locale !== SOURCE && touch.locale !== locale) return [];
        const leavesGap = touch.locale === SOURCE ? !touch.removed : touch.removed;
        if (leavesGap && kept.includes(locale)) return [steps.cell('want', touch, locale)];
        return failing.includes(locale) ? [steps.cell('wake', touch, locale)] : [];
      });
      await fillState.apply(list);
    }
  }
  for (const locale of targets.filter((target) => !kept.includes(target))) {
    for await (const entries of unfilled(snapshot, locale)) {
      await fillState.apply(entries.map((entry) => steps.cell('want', entry, locale)));
    }
  }
  // New settings may be the cure for what has failed.
  const settings = hashOf(JSON.stringify([snapshot.settings]));
  if (settings !== notes.settings) await fillState.wakeAll();
  await fillState.apply([
    steps.note('version', snapshot.version),
    steps.note('targets', JSON.stringify(targets)),
    steps.note('settings', settings),
  ]);
}
