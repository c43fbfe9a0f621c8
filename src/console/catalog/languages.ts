import { canonicalLanguage, languageName } from '../../core/languages.js';
import { searchForm } from '../../core/search-form.js';
import { anyLanguage } from '../languages.js';

let byName: Map<string, string> | undefined;

/** The tags of a list such as `Spanish, pt-BR`, and the first entry that names no language. */
export function readLanguages(list: string): { tags: string[]; fault?: string } {
  byName ??= new Map(anyLanguage().map((tag) => [searchForm(languageName(tag)!), tag]));
  const tagOf = (entry: string): string | undefined => byName!.get(searchForm(entry)) ?? canonicalLanguage(entry);
  const entries = list
    .split(/[,;]/)
    .map((entry) => entry.trim())
    .flatMap((entry) => (tagOf(entry) ? [entry] : entry.split(/\s+/).filter(Boolean)));
  const unknown = entries.find((entry) => !tagOf(entry));
  return {
    tags: [...new Set(entries.flatMap((entry) => tagOf(entry) ?? []))],
    fault: unknown && `“${unknown}” is not a language. Write its English name, or a tag such as es or pt-BR.`,
  };
}

/** As `readLanguages`, for a field that takes one. */
export function readLanguage(text: string): { tag?: string; fault?: string } {
  const { tags, fault } = readLanguages(text);
  return { tag: tags[0], fault: fault ?? (tags.length > 1 ? 'Name one language.' : undefined) };
}
