const MAX_LENGTH = 80;

/** A user's key, term or value as a message names it. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH).toWellFormed()}…` : text);
}
