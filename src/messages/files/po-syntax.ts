import { fileError, quoted } from './locale-file.js';

export interface PoEntry {
  line: number;
  context?: string;
  msgid: string;
  plural?: string;
  texts: string[];
  fuzzy?: boolean;
  /** From a comment, for a phrase whose id does not follow from its text. */
  id?: string;
}

const ESCAPES = { n: '\n', t: '\t', r: '\r', a: '\x07', b: '\b', f: '\f', v: '\v', '"': '"', '\\': '\\' };
const UNESCAPED = new Map(Object.entries(ESCAPES));
const ESCAPED = new Map(Object.entries(ESCAPES).map(([letter, character]) => [character, `\\${letter}`]));
const LINE = /^(?:(msgctxt|msgid|msgid_plural|msgstr)(?:\s*\[(\d{1,2})\])?\s*)?"(.*)"$/s;
const ID_COMMENT = '#. transplice-id: ';

/**
 * The entries of a PO file, without the obsolete ones. The PO parsers on npm give an entry no line, read `\033` as
 * digits, and take a file that was cut short, which an import cannot afford.
 */
export function* parsePo(content: string): Generator<PoEntry> {
  const seen = new Map<string, number>();
  let notes: Pick<PoEntry, 'fuzzy' | 'id'> = {};
  let entry: (Omit<PoEntry, 'msgid'> & { msgid?: string }) | undefined;
  let append: ((text: string) => void) | undefined;
  const finished = (): PoEntry => {
    const { line, context = '', msgid, texts } = entry as PoEntry;
    if (texts.length === 0) throw fileError(line, 'the entry has no msgstr');
    const key = JSON.stringify([context, msgid]);
    if (seen.has(key)) throw fileError(line, `${quoted(msgid)} is already on line ${seen.get(key)}`);
    seen.set(key, line);
    return entry as PoEntry;
  };

  for (const [line, text] of linesOf(content)) {
    if (text.startsWith('#~')) notes = {};
    else if (text.startsWith('#,') && /\bfuzzy\b/.test(text)) notes.fuzzy = true;
    else if (text.startsWith(`${ID_COMMENT}"`)) notes.id = unescape(text.slice(ID_COMMENT.length + 1, -1), line);
    if (text === '' || text.startsWith('#')) continue;

    const [, keyword, form, body] = LINE.exec(text) ?? [];
    if (body === undefined || !(keyword ?? append))
      throw fileError(line, 'expected msgid, msgstr or a text in double quotes');
    if (keyword === 'msgctxt' || (keyword === 'msgid' && !(entry && entry.msgid === undefined))) {
      if (entry) yield finished();
      [entry, notes] = [{ line, texts: [], ...notes }, {}];
    }
    if (keyword) append = fieldOf(entry, keyword, form, line);
    append!(unescape(body, line));
  }
  if (entry) yield finished();
}

/** Numbered and trimmed, one at a time: a file may be nothing but line breaks. */
function* linesOf(content: string): Generator<[line: number, text: string]> {
  let line = 1;
  for (const [found] of content.matchAll(/[^\r\n]+|\r\n?|\n/g)) {
    if (found.startsWith('\r') || found === '\n') line++;
    else yield [line, found.trim()];
  }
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

function unescape(body: string, line: number): string {
  return body.replace(/(?:\\(?:[0-7]{1,3}|x[\da-fA-F]{1,2}))+|\\.?|"/gs, (escape) => {
    if (escape === '"' || escape === '\\')
      throw fileError(line, 'a quote within a text is written \\", and a text ends with "');
    const character = UNESCAPED.get(escape.slice(1));
    if (character !== undefined) return character;
    const bytes = escape
      .split('\\')
      .slice(1)
      .map((code) => (code.startsWith('x') ? parseInt(code.slice(1), 16) : parseInt(code, 8)));
    const text = new TextDecoder().decode(Uint8Array.from(bytes));
    if (bytes.some(Number.isNaN) || text.includes('\uFFFD'))
      throw fileError(line, `${escape.slice(0, 20)} is not an escape of a character`);
    return text;
  });
}

export function writePoEntry({ id, context, msgid, plural, texts }: Omit<PoEntry, 'line'>): string {
  const lines = [
    id !== undefined && ID_COMMENT + quote(id),
    context !== undefined && field('msgctxt', context),
    field('msgid', msgid),
    plural !== undefined && field('msgid_plural', plural),
    ...texts.map((text, index) => field(plural === undefined ? 'msgstr' : `msgstr[${index}]`, text)),
  ];
  return `${lines.filter(Boolean).join('\n')}\n`;
}

function field(keyword: string, text: string): string {
  const lines = text.split(/(?<=\n)/);
  return `${keyword} ${(lines.length > 1 ? ['', ...lines] : [text]).map(quote).join('\n')}`;
}

function quote(text: string): string {
  // eslint-disable-next-line no-control-regex
  return `"${text.replace(/[\0-\x1F"\\]/g, (character) => ESCAPED.get(character) ?? `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;
}
