import { canonicalLanguage, isWithinLanguage } from '../../core/languages.js';

/** A tenant's instructions by target language, and under `*` those for every target. */
export type Styles = Record<string, string>;

export interface StyleSettings {
  style?: string;
  styleByTarget?: Styles;
}

/** Those of a tenant's instructions that hold for any of `targets`. Undefined if none does. */
export function stylesFor(
  { style, styleByTarget = {} }: StyleSettings,
  targets: readonly string[],
): Styles | undefined {
  const entries = Object.entries(styleByTarget)
    .map(([tag, text]) => [canonicalLanguage(tag)!, text] as const)
    .filter(([tag]) => targets.some((to) => isWithinLanguage(to, tag)));
  if (style !== undefined) entries.push(['*', style]);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** All that hold for one target, the most general first. */
export function styleOf(styles: Styles | undefined, to: string): string | undefined {
  if (!styles) return undefined;
  const tags = Object.keys(styles).filter((tag) => tag === '*' || isWithinLanguage(to, tag));
  const texts = tags.sort((one, other) => one.length - other.length).map((tag) => styles[tag]);
  return texts.join('\n') || undefined;
}
