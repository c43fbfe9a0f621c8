/** What a spreadsheet would run as a formula, or turn into a number, a date or a truth value. */
const NOT_TEXT = /^'*(?:[=+\-@＝＋－＠]|[\d.,][\d.,:/%e -]*$|true$|false$)/i;

/** A leading apostrophe keeps a cell text. */
export function guardCell(text: string): string {
  return NOT_TEXT.test(text) ? `'${text}` : text;
}

export function unguardCell(text: string): string {
  return text.startsWith("'") && NOT_TEXT.test(text) ? text.slice(1) : text;
}
