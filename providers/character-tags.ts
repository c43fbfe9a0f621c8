/** Replaces characters that an engine would choke on or drop with tags, which it carries through. */
export function hideCharacters(markup: string, characters: RegExp): string {
  return markup.replace(characters, (character) => `<u${character.charCodeAt(0)}/>`);
}

export function showCharacters(markup: string): string {
  return markup.replace(/<u(\d+)(?: ?\/>|><\/u\1>)/g, (_tag, code: string) => String.fromCharCode(Number(code)));
}
