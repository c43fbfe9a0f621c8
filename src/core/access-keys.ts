/** The letter of a label that Alt reaches. Windows and Qt mark it with `&`, GTK and WPF with `_`. */
export interface AccessKey {
  marker: string;
  letter: string;
  /** The label writes the marker itself twice, or not at all. */
  doubles: boolean;
}

const LONGEST_LABEL = 200;
const MARKED = /(?<![\p{L}\d&_])(?<before>[\p{L}\d]*)(?<marker>[&_])(?<after>[\p{L}\d]+)/gu;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/u;
const TRAILING_PUNCTUATION = /(?:\.{3}|[…:：])?\s{0,9}$/;

/** A label without its access key, and that key. Undefined unless it has exactly one. Only strings are looked at. */
export function takeAccessKey<Other>(
  label: readonly (string | Other)[],
): { label: (string | Other)[]; key: AccessKey } | undefined {
  const whole = label.map((part) => (typeof part === 'string' ? part : '\uFFFC')).join('');
  if (whole.length > LONGEST_LABEL || !/[&_]/.test(whole)) return undefined;
  const [match, ...others] = [...whole.matchAll(MARKED)].filter((match) => isAccessKey(match, whole));
  if (!match || others.length > 0) return undefined;

  const { before, marker, after } = match.groups as Record<'before' | 'marker' | 'after', string>;
  const [letter = ''] = after;
  let from = match.index + before.length;
  const isAppended = whole.startsWith(`(${marker}${letter})`, from - 1) && from > 0;
  if (isAppended) from--;
  const to = from + (isAppended ? letter.length + '(&)'.length : 1);
  const doubles = !(whole.slice(0, from) + whole.slice(to)).replaceAll(marker + marker, '').includes(marker);

  let offset = 0;
  const bare = label.map((part) => {
    const start = offset;
    offset += typeof part === 'string' ? part.length : 1;
    if (typeof part !== 'string') return part;
    const text = start <= from && from < offset ? part.slice(0, from - start) + part.slice(to - start) : part;
    return doubles ? text.replaceAll(marker + marker, marker) : text;
  });
  return { label: bare, key: { marker, letter, doubles } };
}

function isAccessKey({ 0: word, index, groups }: RegExpExecArray, label: string): boolean {
  const { before, marker, after } = groups as Record<'before' | 'marker' | 'after', string>;
  const [previous = '', next = ''] = [label[index - 1], label[index + word.length]];
  // An entity, a query, a path or a file's name.
  if (/[=/\\@]/.test(previous + next) || (marker === '&' && next === ';')) return false;
  if (marker === '_' && (label.split('_').length > 2 || /^\.\p{L}/u.test(label.slice(index + word.length))))
    return false;
  if (!before) return marker === '&' || index === 0 || /^\p{Lu}/u.test(label);
  // `R&D`, `AT&T`, `Content_Type`.
  if (!/^\p{Ll}/u.test(after)) return false;
  if (marker === '&' || /^\p{Lu}\p{Ll}*$/u.test(before)) return true;
  // `Select a_ll`, but not `Enter user_name`.
  return /^\p{Lu}/u.test(label) && Math.min(before.length, after.length) === 1;
}

/**
 * Marks one letter of a translated label: the source's if it has it, else its first. Chinese, Japanese and Korean are
 * typed with Latin keys, so they get the source's in brackets: `印刷(&N)`.
 */
export function placeAccessKey<Other>(
  translation: readonly (string | Other)[],
  { marker, letter, doubles }: AccessKey,
): (string | Other)[] {
  const label = translation.map((part) =>
    typeof part === 'string' && doubles ? part.replaceAll(marker, marker + marker) : part,
  );
  if (!label.some((part) => typeof part === 'string' && CJK.test(part))) {
    for (const wanted of [`(?<![\\p{L}\\d])${letter}`, letter, '\\p{L}']) {
      // Straight after a doubled marker, a third would be hard to read and to parse.
      const pattern = new RegExp(`(?<!${marker})${wanted}`, 'iu');
      const at = label.findIndex((part) => typeof part === 'string' && pattern.test(part));
      if (at >= 0)
        return label.with(
          at,
          (label[at] as string).replace(pattern, (found) => marker + found),
        );
    }
  }
  const last = typeof label.at(-1) === 'string' ? (label.pop() as string) : '';
  return [...label, last.replace(TRAILING_PUNCTUATION, (ending) => `(${marker}${letter.toUpperCase()})${ending}`)];
}
