/** Accents, and the vowel points of Hebrew and Arabic. Other scripts' marks make other words, so they stay. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]/g;
/** Letters whose stroke or join Unicode does not take apart, and signs that keyboards lack. */
const PLAIN: Record<string, string> = { ø: 'o', ł: 'l', đ: 'd', æ: 'ae', œ: 'oe', ς: 'σ', '’': "'" };
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join('')}]`, 'g');

/** A text as searches compare it, so that `cancion` finds `Canción` and `strasse` finds `Straße`. */
export function searchForm(text: string): string {
  if (/^[ -~]*$/.test(text)) return text.toLowerCase();
  const bare = text.normalize('NFKD').toUpperCase().toLowerCase().replace(OPTIONAL_MARKS, '');
  return bare.replace(NOT_PLAIN, (letter) => PLAIN[letter]!).normalize();
}
