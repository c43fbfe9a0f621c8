/*
 * Version 1 of DeepL's tag handling takes XML that is not well formed: a bare `&` or `<`, a tag with no partner, an
 * attribute without quotes. Such a text is made well formed for its job, and its translation is changed back.
 */

/** What `tighten` changed, as bits. */
const AMPERSANDS = 1;
const LESS_THAN_SIGNS = 2;
const TAGS = 4;

const NAME = String.raw`[\p{L}_:][\p{L}\p{N}_:.-]*`;
const NO_REFERENCE = String.raw`(?!(?:#\d+|#x[\da-fA-F]+|${NAME});)`;
const BARE_AMPERSAND = new RegExp(`&${NO_REFERENCE}`, 'gu');
const OTHER_MARKUP = String.raw`<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<\?[^]*?(?:\?>|$)|<!DOCTYPE[^<>]*>`;
const TAG = String.raw`<(/?)(${NAME})(?=[\s/>])[^<>"']*(?:(?:"[^"<]*"|'[^'<]*')[^<>"']*)*>`;
const TOKEN = new RegExp(`${OTHER_MARKUP}|${TAG}|<|[^<]+`, 'gu');
const WELL_FORMED_TAG = new RegExp(
  String.raw`^<(?:/${NAME}\s*|${NAME}(?:\s+${NAME}\s*=\s*(?:"[^"]*"|'[^']*'))*\s*/?)>$`,
  'u',
);
/** A tag's stand-in carries the tag as it was written, in hexadecimal. */
const CHANGED = new RegExp(String.raw`<${NAME} _written="([\da-f]*)"/?>|&amp;${NO_REFERENCE}|&lt;`, 'gu');

export interface Tightened {
  xml: string;
  /** For `loosen`. It is 0 if there is nothing to change back. */
  changes: number;
}

/** Well-formed XML comes back as it is. */
export function tighten(source: string): Tightened {
  // The declarations inside a doctype follow other rules.
  if (source.includes('<!DOCTYPE') && /<!(ENTITY|ELEMENT|ATTLIST|NOTATION)/.test(source))
    return { xml: source, changes: 0 };
  const pieces: string[] = [];
  const open: { name: string; written: string; index: number }[] = [];
  const openCounts = new Map<string, number>();
  let changes = 0;

  const escape = (text: string): string => {
    const escaped = text.replace(BARE_AMPERSAND, '&amp;');
    if (escaped !== text) changes |= AMPERSANDS;
    return escaped;
  };
  const standIn = (name: string, written: string, end: '>' | '/>'): string => {
    changes |= TAGS;
    return `<${name} _written="${Buffer.from(written).toString('hex')}"${end}`;
  };
  /** Ends the innermost open element with this name. Those inside it have no partner. */
  const close = (name?: string): void => {
    for (let element = open.pop(); element; element = open.pop()) {
      openCounts.set(element.name, openCounts.get(element.name)! - 1);
      if (element.name === name) return;
      pieces[element.index] = standIn(element.name, element.written, '/>');
    }
  };

  for (const [written, slash, name] of source.matchAll(TOKEN)) {
    if (written === '<') {
      changes |= LESS_THAN_SIGNS;
      pieces.push('&lt;');
    } else if (name === undefined) {
      pieces.push(written.startsWith('<') ? written : escape(written));
    } else if (slash) {
      const paired = Boolean(openCounts.get(name)) && WELL_FORMED_TAG.test(written);
      if (paired) close(name);
      pieces.push(paired ? written : standIn(name, written, '/>'));
    } else {
      const end = written.endsWith('/>') ? '/>' : '>';
      if (end === '>') {
        open.push({ name, written, index: pieces.length });
        openCounts.set(name, (openCounts.get(name) ?? 0) + 1);
      }
      pieces.push(WELL_FORMED_TAG.test(written) ? escape(written) : standIn(name, written, end));
    }
  }
  close();
  if (changes === 0) return { xml: source, changes };
  // Where a text has both spellings, nothing tells them apart afterwards. Both come back escaped.
  if (source.includes('&amp;')) changes &= ~AMPERSANDS;
  if (source.includes('&lt;')) changes &= ~LESS_THAN_SIGNS;
  return { xml: pieces.join(''), changes };
}

/** Undoes `tighten` in a translation. */
export function loosen(xml: string, changes: number): string {
  return xml.replace(CHANGED, (match, hex?: string) => {
    if (hex !== undefined) return Buffer.from(hex, 'hex').toString();
    if (match === '&amp;') return changes & AMPERSANDS ? '&' : match;
    return changes & LESS_THAN_SIGNS ? '<' : match;
  });
}

/** The names of the elements that have an end tag. */
export function pairedElements(texts: string[]): string[] {
  const names = new Set<string>();
  for (const text of texts) for (const [, slash, name] of text.matchAll(TOKEN)) if (slash) names.add(name!);
  return [...names];
}
