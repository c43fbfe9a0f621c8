import { steps, type Notes, type Step } from './fill-state.js';

// A target that the provider has refused as a language pair is noted once, instead of as a failure of each cell.
// The note names the source language and the provider, so it lapses when either changes.

interface Route {
  from: string;
  provider?: string;
}

export function isUnsupported(notes: Notes, locale: string, route: Route): boolean {
  return notes[noteName(locale)] === noteValue(route);
}

/** The locale also leaves the targets that the filler has seen, so it is scanned as a new one if the note lapses. */
export function noteUnsupported(notes: Notes, locale: string, route: Route): Step[] {
  const others = (JSON.parse(notes.targets ?? '[]') as string[]).filter((target) => target !== locale);
  return [steps.note(noteName(locale), noteValue(route)), steps.note('targets', JSON.stringify(others))];
}

export function forgetUnsupported(locale: string): Step {
  return steps.note(noteName(locale), '');
}

function noteName(locale: string): string {
  return `unsupported:${locale}`;
}

function noteValue({ from, provider }: Route): string {
  return JSON.stringify([from, provider]);
}
