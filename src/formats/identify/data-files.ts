// Data files have no signature, so they are told by their lines. Every line must fit: prose has many that look like one.

const BLANK_OR_COMMENT = /^\s*(?:$|[#;]|\/\/|\/\*.*\*\/$)/;
const KEY = String.raw`[A-Za-z_][\w.-]{1,100}`;
const YAML_KEY = String.raw`[a-z_][\w.-]{0,100}:`;

interface LineFormat {
  extension: string;
  /** What every line matches. */
  line: RegExp;
  /** What the file has somewhere, and a list, a chat or a glossary has not. */
  proof?: RegExp;
}

const LINE_FORMATS: LineFormat[] = [
  { extension: '.strings', line: /^"(?:[^"\\]|\\.){1,500}" ?= ?".*";$/ },
  { extension: '.conf', line: /^(?:user-agent|(?:dis)?allow|sitemap|crawl-delay|host):/i, proof: /^user-agent:/im },
  {
    extension: '.yaml',
    line: new RegExp(String.raw`^(?:${YAML_KEY}(?: |$)|- |\s|---$)`),
    proof: new RegExp(String.raw`^${YAML_KEY}\n {1,8}(?:- )?${YAML_KEY}\s|^[a-z]{1,40}_[a-z_]{1,60}: `, 'm'),
  },
  {
    extension: '.ini',
    line: new RegExp(String.raw`^(?:\[[\w .-]{1,100}\]$|${KEY} ?=)`),
    proof: new RegExp(String.raw`^\[.{1,100}\]\n${KEY} ?=`, 'm'),
  },
  {
    extension: '.properties',
    line: new RegExp(`^${KEY} ?=`),
    proof: /^(?:[A-Za-z]{2,40}[._][A-Za-z]{2}[\w.-]{0,100} ?=|[a-z]\w{2,40}=\S)/m,
  },
];

const QUOTED_CELL = /(?<=^|[,;])"[^"]*(?:""[^"]*){0,100}"/gm;
/** Prose has a space after its commas. */
const COLUMN_NAME = /^(?:""|[\p{sc=Latin}_](?:[\p{sc=Latin}\w ./()-]{0,40}))$/u;

/** The usual extension of the table, settings or locale file that a text is. `isCut` says that its end is missing. */
export function recogniseData(opening: string, isCut: boolean): string | undefined {
  const text = opening.replaceAll('\r\n', '\n');
  const lines = text.split('\n').filter((line) => !BLANK_OR_COMMENT.test(line));
  if (isCut) lines.pop();
  if (lines.length < 2) return undefined;
  const format = LINE_FORMATS.find(
    ({ line, proof }) => lines.every((each) => line.test(each)) && proof?.test(text) !== false,
  );
  return format?.extension ?? (isTable(text, isCut) ? '.csv' : undefined);
}

function isTable(text: string, isCut: boolean): boolean {
  const rows = text.replace(QUOTED_CELL, '""').split(/\n+/);
  // The cut may fall in a quoted cell of several lines.
  const [header = '', ...records] = isCut ? rows.slice(0, Math.min(50, rows.length - 1)) : rows;
  return [',', ';'].some((separator) => {
    const names = header.split(separator);
    const isLargeEnough = names.length > 1 && records.length > (names.length > 2 ? 0 : 1);
    return (
      isLargeEnough &&
      names.every((name) => COLUMN_NAME.test(name)) &&
      records.every((record) => record.split(separator).length === names.length)
    );
  });
}
