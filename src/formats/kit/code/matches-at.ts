/**
 * The matches of a sticky pattern that starts with `character`. Where that character is rare, as a brace is in prose,
 * `indexOf` gets through a whole document several times as quickly as the pattern would.
 */
export function* matchesAt(character: string, pattern: RegExp, source: string): Generator<RegExpExecArray> {
  for (let index = source.indexOf(character); index >= 0; index = source.indexOf(character, index + 1)) {
    pattern.lastIndex = index;
    const match = pattern.exec(source);
    if (match) yield match;
  }
}

export function hasMatchAt(character: string, pattern: RegExp, source: string): boolean {
  return !matchesAt(character, pattern, source).next().done;
}
