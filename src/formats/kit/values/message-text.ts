import type { MarkedText } from '../../../core/marks.js';

/**
 * A translation in which the engine's own punctuation cannot become a message's syntax. Libraries disagree on how
 * braces and apostrophes are quoted (Flutter, Angular and i18next have no way), so it is spelled to need no quoting.
 */
export function withoutMessageSyntax(translation: MarkedText, source: MarkedText): MarkedText {
  if (translation === source) return translation;
  const unbraced = /[{}]/.test(source) ? translation : translation.replaceAll('{', '(').replaceAll('}', ')');
  return source.includes("'<") || source.includes("''") ? unbraced : unbraced.replace(/'(?=[<'#|\d]|&[lg]t;|$)/g, '’');
}
