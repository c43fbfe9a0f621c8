import { quoted } from '../../core/quoted.js';
import { fileError } from '../../messages/files/locale-file.js';

export interface PoEntry {
  line: number;
  context?: string;
  msgid: string;
  plural?: string;
  texts: string[];
  fuzzy?: boolean;
  /** From a comment, for a phrase whose id does not follow from its text. */
  id?: string;
  layout: PoLayout;
}

/** How an entry stands in its file, for changing it in place. The numbers are offsets. */
export interface PoLayout {
  /** Of its first comment or keyword. */
  start: number;
  msgid: number;
  /** Of its last text, or of a comment after that. */
  end: number;
  flags: string[];
  flagsEnd?: number;
  /** The comments of programmers and translators. */
  notes: string[];
  /** The start and end of each msgstr, with its keyword. */
  texts: [number, number][];
}

const ESCAPES = { n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v', '"': '"', '\\': '\\' };
const UNESCAPED = new Map(Object.entries(ESCAPES));
const ESCAPED = new Map(Object.entries(ESCAPES).map(([letter, character]) => [character, `\\${letter}`]));
const LINE = /^(?:(msgctxt|msgid|msgid_plural|msgstr)(?:\s*\[(\d{1,2})\])?\s*)?"(.*)"$/s;
const ID_COMMENT = '#. transplice-id: ';

/** Equal for entries that gettext refuses as duplicates. An empty context is not the same as none. */
export function entryKey(context: string | undefined, msgid: string): string {
  return `${context === undefined ? '' : `${context.length} ${context}`}\x04${msgid}`;
}

/**
 * The entries of a PO file, without the obsolete ones. The PO parsers on npm give an entry no line, read `\033` as
 * digits, and take a file that was cut short, which an import cannot afford.
 */
export function* parsePo(content: string): Generator<PoEntry> {
  const seen = new Map<string, number>();
  let comments: Comments | undefined;
  let entry: (Omit<PoEntry, 'msgid'> & { msgid?: string }) | undefined;
  let append: ((text: string) => void) | undefined;
  /** The line of a comment after one of the entry's texts. */
  let commented: number | undefined;
  const finished = (): PoEntry => {
    const { line, context, msgid, texts, layout } = entry as PoEntry;
    if (texts.length === 0) throw fileError(line, 'the entry has no msgstr');
    const key = context !== undefined || msgid.includes('\x04') ? entryKey(context, msgid) : msgid;
    if (seen.has(key)) throw fileError(line, `${quoted(msgid)} is already on line ${seen.get(key)}`);
    seen.set(key, line);
    // An array that was pushed to has room for sixteen more items, and its copy has none.
    entry!.texts = texts.slice();
    layout.texts = layout.texts.slice();
    if (layout.flags.length > 0) layout.flags = layout.flags.slice();
    if (layout.notes.length > 0) layout.notes = layout.notes.slice();
    return entry as PoEntry;
  };

  for (const found of linesOf(content)) {
    const { line, column, start } = found;
    if (found.text.startsWith('#')) {
      comments = found.text.startsWith('#~') ? undefined : withComment(comments, found);
      continue;
    }
    const { text, comment } = splitComment(found);
    const [, keyword, form, body] = LINE.exec(text) ?? [];
    if (body === undefined || !(keyword ?? append))
      throw fileError(line, 'expected msgid, msgstr or a text in double quotes', column);
    if (keyword === 'msgctxt' || (keyword === 'msgid' && !(entry && entry.msgid === undefined))) {
      if (entry) yield finished();
      const { id, flags, flagsEnd, notes, start: first } = comments ?? noComments(start);
      entry = {
        line,
        texts: [],
        layout: { start: first, msgid: start, end: start, flags, flagsEnd, notes, texts: [] },
      };
      if (id !== undefined) entry.id = id;
      if (flags.includes('fuzzy')) entry.fuzzy = true;
      comments = commented = undefined;
    }
    if (commented) throw fileError(commented, 'a comment may follow only the last text of an entry');
    if (keyword) append = fieldOf(entry, keyword, form, line);
    append!(unescape(body, line, column + text.indexOf('"') + 1));
    const { layout } = entry!;
    if (keyword === 'msgid') layout.msgid = start;
    if (keyword === 'msgstr') layout.texts.push([start, start]);
    if (layout.texts.length > 0) layout.texts.at(-1)![1] = start + text.length;
    // gettext gives such a comment to the next entry, which matters only if it holds flags.
    const hasFlags = comment?.text.startsWith('#,');
    if (hasFlags) comments = withComment(undefined, comment!);
    layout.end = start + (hasFlags ? text : found.text).length;
    commented = comment?.line;
  }
  if (entry) yield finished();
}

interface Line {
  line: number;
  /** Both of its first character that is not white space. */
  column: number;
  start: number;
  text: string;
}

/** Those that are not blank, trimmed, one at a time: a file may be nothing but line breaks. */
function* linesOf(content: string): Generator<Line> {
  const pattern = /([^\r\n]*)(?:\r\n?|\n|$)/y;
  for (let line = 1; pattern.lastIndex < content.length; line++) {
    const { index, 1: whole = '' } = pattern.exec(content)!;
    const text = whole.trim();
    const indent = whole.length - whole.trimStart().length;
    if (text) yield { line, column: indent + 1, start: index + indent, text };
  }
}

/** A line without the comment after its text. In `"<a href="#top">"` there is no comment, but a quote without its escape. */
function splitComment(line: Line): { text: string; comment?: Line } {
  const { text, start, column } = line;
  if (!text.includes('#')) return { text };
  let end = text.indexOf('"') + 1;
  while (end < text.length && text[end] !== '"') end += text[end] === '\\' ? 2 : 1;
  const rest = text.slice(++end);
  if (!/^(?:\s+#|#[^"]*$)/.test(rest)) return { text };
  const at = end + rest.indexOf('#');
  return {
    text: text.slice(0, end),
    comment: { ...line, start: start + at, column: column + at, text: text.slice(at) },
  };
}

type Comments = Pick<PoLayout, 'start' | 'flags' | 'flagsEnd' | 'notes'> & Pick<PoEntry, 'id'>;

function noComments(start: number): Comments {
  return { start, flags: [], notes: [] };
}

function withComment(before: Comments | undefined, { line, start, text }: Line): Comments {
  const comments = before ?? noComments(start);
  if (text.startsWith('#,')) {
    for (const flag of text.slice(2).split(/[\s,]+/)) if (flag) comments.flags.push(flag);
    comments.flagsEnd = start + text.length;
  } else if (text.startsWith(`${ID_COMMENT}"`)) {
    comments.id = unescape(text.slice(ID_COMMENT.length + 1, -1), line, ID_COMMENT.length + 2);
  } else if (/^#[.\s]/.test(text)) {
    comments.notes.push(text.slice(2).trim());
  }
  return comments;
}

function fieldOf(
  entry: Partial<PoEntry> | undefined,
  keyword: string,
  form: string | undefined,
  line: number,
): (text: string) => void {
  if (!entry || (entry.msgid === undefined && !['msgctxt', 'msgid'].includes(keyword)))
    throw fileError(line, `expected msgid before ${keyword}`);
  const texts = entry.texts!;
  if (keyword === 'msgstr') {
    if (entry.plural === undefined && (form !== undefined || texts.length > 0))
      throw fileError(line, 'an entry without msgid_plural has one msgstr');
    if (entry.plural !== undefined && Number(form) !== texts.length)
      throw fileError(line, `expected msgstr[${texts.length}]`);
    const index = texts.push('') - 1;
    return (text) => (texts[index] += text);
  }
  const field = keyword === 'msgctxt' ? 'context' : keyword === 'msgid' ? 'msgid' : 'plural';
  if (entry[field] !== undefined || texts.length > 0) throw fileError(line, `${keyword} is out of place`);
  entry[field] = '';
  return (text) => (entry[field] += text);
}

function unescape(body: string, line: number, column: number): string {
  if (!/[\\"]/.test(body)) return body;
  return body.replace(/(?:\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}))+|\\.?|"/gs, (escape, index: number) => {
    if (escape === '"' || escape === '\\')
      throw fileError(line, 'a quote within a text is written \\", and a text ends with "', column + index);
    const character = UNESCAPED.get(escape.slice(1));
    if (character !== undefined) return character;
    const bytes = escape
      .split('\\')
      .slice(1)
      .map((code) => (code.startsWith('x') ? parseInt(code.slice(1), 16) : parseInt(code, 8)));
    const text = new TextDecoder().decode(Uint8Array.from(bytes));
    if (bytes.some(Number.isNaN) || text.includes('\uFFFD'))
      throw fileError(line, `${escape.slice(0, 20)} is not an escape of a character`, column + index);
    return text;
  });
}

export function writePoEntry({ id, context, msgid, plural, texts }: Omit<PoEntry, 'line' | 'layout'>): string {
  const lines = [
    id !== undefined && ID_COMMENT + quote(id),
    context !== undefined && writeField('msgctxt', context),
    writeField('msgid', msgid),
    plural !== undefined && writeField('msgid_plural', plural),
    ...texts.map((text, index) => writeField(plural === undefined ? 'msgstr' : `msgstr[${index}]`, text)),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

/** A text has a line for each of its own, and is wrapped after a space where that would be wider than `width`. */
export function writeField(keyword: string, text: string, lineEnd = '\n', width = Infinity): string {
  const lines = text.includes('\n') ? text.split(/(?<=\n)/).map(quote) : [quote(text)];
  if (lines.length === 1 && keyword.length + 1 + lines[0]!.length <= width) return `${keyword} ${lines[0]}`;
  return [`${keyword} ""`, ...lines.flatMap((line) => wrap(line, width))].join(lineEnd);
}

function wrap(quotedLine: string, width: number): string[] {
  const lines: string[] = [];
  let rest = quotedLine.slice(1, -1);
  while (rest.length > width - 2) {
    const end = rest.lastIndexOf(' ', width - 3) + 1 || rest.indexOf(' ') + 1;
    if (end === 0 || end === rest.length) break;
    lines.push(`"${rest.slice(0, end)}"`);
    rest = rest.slice(end);
  }
  return [...lines, `"${rest}"`];
}

export function quote(text: string): string {
  // eslint-disable-next-line no-control-regex
  return `"${text.replace(/[\0-\x1F"\\]/g, (character) => ESCAPED.get(character) ?? `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}
