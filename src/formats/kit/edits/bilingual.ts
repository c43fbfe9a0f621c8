import { franc } from 'franc-min';
import { GatewayError } from '../../../core/errors.js';
import { canonicalLanguage, languageName, matchLanguage } from '../../../core/languages.js';
import type { Document, DocumentOptions, DocumentWarning } from '../../document.js';
import { WithheldText } from '../withheld-text.js';
import { type Change, EditedDocument, type SourceFile } from './edited-document.js';

/** Shorter texts are too often taken for a neighbouring language. */
const FEWEST_CHARACTERS_TO_DETECT = 150;
const MOST_CHARACTERS_TO_DETECT = 2000;

/** Some changes are the same for every target, and are read once. */
export type Filling = Change | ((target: string) => Change);

interface Bilingual {
  /** What is missing, for a target or, to detect the source's language, for none. Throws if the file is not for that target. */
  fillingsFor(target: string | undefined): Filling[];
  warnings: DocumentWarning[];
}

/** A file that holds sources beside their translations. */
export function bilingualDocument(file: SourceFile, { from = 'en' }: DocumentOptions, bilingual: Bilingual): Document {
  const { warnings } = bilingual;
  const readFor = (target: string | undefined): Document => {
    const changes = bilingual
      .fillingsFor(target)
      .map((each) => (typeof each === 'function' ? each(target ?? from) : each));
    return new EditedDocument(file, changes, warnings);
  };
  // A job that knows its source language never asks for this one.
  let general: Document | undefined;
  const inGeneral = (): Document => (general ??= readFor(undefined));
  return {
    warnings,
    forTarget: readFor,
    get segments() {
      return inGeneral().segments;
    },
    placeOf: (segment) => inGeneral().placeOf(segment),
    contextOf: (segment) => inGeneral().contextOf(segment),
    assemble: (translations, target) => inGeneral().assemble(translations, target),
  };
}

/** Whether a file labelled `label` is one for `target`: the same language and script, and no other country. */
export function isLabelFor(label: string | undefined, target: string): boolean {
  if (label === undefined || !matchLanguage(target, [label])) return false;
  const [one, other] = [label, target].map((tag) => new Intl.Locale(tag).region);
  return !one || !other || one === other;
}

/** The language of translations that have no label, if there are enough of them to tell. */
export function detectLanguage(translations: readonly string[]): string | undefined {
  let text = '';
  for (const translation of translations) if (text.length < MOST_CHARACTERS_TO_DETECT) text += ` ${translation}`;
  const words = text.replace(/<[^<>]*>|[%{&]\S+/g, ' ');
  return words.length < FEWEST_CHARACTERS_TO_DETECT ? undefined : canonicalLanguage(franc(words));
}

interface Held {
  /** The language of the translations that a file has, if its label or their words tell it. */
  language: string | undefined;
  isLabelled: boolean;
  /** Completes "say so with …". */
  labelling: string;
  /** Completes "send …". */
  template: string;
}

/** Filled for another language, a file would mix the two under one label. */
export function requireTarget(target: string, { language, isLabelled, labelling, template }: Held): void {
  if (isLabelFor(language, target)) return;
  const named = (tag: string): string => `${languageName(tag)} (${tag})`;
  const message = isLabelled
    ? `This file holds translations into ${named(language!)}, so it cannot be filled with ${named(target)}. Translate it into "${language}", or send ${template}.`
    : `This file holds translations and does not say into which language. If they are ${named(target)}, say so with ${labelling}. If not, send ${template}.`;
  throw new GatewayError('wrong_target_language', message, { field: 'to' });
}

/** Drafts may be a person's work, so they are not replaced. `offsets` says where each is. */
export function draftWarnings(file: SourceFile, offsets: readonly number[], what: string): DocumentWarning[] {
  if (offsets.length === 0) return [];
  const message = `Entries that have a translation and ${what} were left as they are (${offsets.length}, from here on). Empty one to have it filled.`;
  return [{ code: 'drafts_kept', message, ...file.placeAt(offsets[0]!) }];
}

/** For the ICU messages, at `offsets`, that cannot be given the target's plural forms. */
export function keptPluralWarnings(file: SourceFile, offsets: readonly number[]): DocumentWarning[] {
  const withheld = new WithheldText();
  for (const offset of offsets) withheld.add('plural_forms_kept', offset);
  const warnings: DocumentWarning[] = [];
  withheld.warn({ warnings, placeAt: (offset) => file.placeAt(offset) });
  return warnings;
}
