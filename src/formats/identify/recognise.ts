import { recogniseData } from './data-files.js';
import { isPlainlyHtml } from './plainly-html.js';

const OPENING_LENGTH = 65_536;

const XML_PROLOG = /^<\?xml\s+version\s*=|^<!DOCTYPE\s+[\w:-]+\s+(?:PUBLIC|SYSTEM|\[)/;
/** A root that names a namespace, or has a line to itself before its first child. A sentence in tags does neither. */
const XML_ROOT = /^<([\w:.-]{1,80})(?:\s[^<>]{0,2000}?(?<=\s)xmlns[:=]|(?:\s[^<>]{0,2000})?>[ \t]*[\r\n]\s*<)/;
const FIRST_ELEMENT = /^(?:<\?[^<>]*>|<!--(?:(?!-->)[^])*-->|<!DOCTYPE[^<>]*>|\s)*<(\w+)/;
/** Kinds of XML that must be read neither as HTML nor, some of them, as XML in general. */
const EXTENSION_BY_ROOT = new Map(
  Object.entries({ xliff: '.xlf', tmx: '.tmx', TS: '.ts', tbx: '.tbx', martif: '.tbx', rss: '.rss', feed: '.atom' }),
);
const HTML_FRAGMENT = /^(?:[abiu]|aside|button|dl|em|figure|footer|label|li|select|span|strong|tbody|td|tr)$/i;
const JSON_OBJECT = /^(?:\[\s*){0,9}\{\s*"(?:[^"\\\n]|\\.){0,500}"\s*:/;
const JSON_STRINGS = /^\[\s*"(?:[^"\\\n]|\\.){0,2000}"\s*,\s*"/;
const FENCE = /^ {0,3}(?:```+[ \t]?[\w+#.-]{0,30}|~~~[a-z]{1,30})(?: [^`\r\n]{0,200})?$/m;

/** How documents of other kinds open. */
const OPENINGS: [extension: string, opening: RegExp][] = [
  ['.rtf', /^\{\\rtf\d/],
  ['.pdf', /^%PDF-\d\.\d\s*[\r\n]/],
  ['.php', /^<\?php\s/],
  ['.md', /^---[ \t]*\r?\n(?:#.*\r?\n){0,9}[\w-]+:\s(?:.*\r?\n){1,200}?---[ \t]*(?:\r?\n|$)/],
  ['.md', /^\+\+\+[ \t]*\r?\n[\w-]+ ?=(?:.*\r?\n){1,200}?\+\+\+/],
  ['.yaml', /^%YAML \d|^---[ \t]*\r?\n[a-z][\w-]*:(?: .*)?\r?\n *(?:- )?[a-z][\w-]*:\s/],
  ['.po', /^(?:(?:#.*|msgctxt ".*|".*)?\r?\n){0,500}msgid ".*\r?\n(?:".*\r?\n){0,200}(?:msgstr|msgid_plural) "/],
  ['.vtt', /^WEBVTT(?:[ \t].*)?\r?\n/],
  ['.srt', /^\d+[ \t]*\r?\n\d\d:\d\d:\d\d[,.]\d{3} --> \d/],
  ['.tex', /^(?:(?:%.*)?\r?\n){0,100}\\documentclass[[{]/],
  ['.ics', /^BEGIN:V(?:CALENDAR|CARD)\r?\n/],
  ['.json', /^(?:\/\/.*\r?\n\s*){0,20}\{\s*(?:\/\/.*\r?\n\s*){0,20}"[\w.-]+":.*\r?\n[^]*\}$/],
  ['.css', /^(?:[\w.#:*,> -]{1,200}\{\s*(?:[a-z-]{3,40}:[^;{}\n]{1,200};\s*){1,50}\}\s*){2}/],
  ['.sh', /^#! ?\/(?:usr|bin)\//],
];

/**
 * The usual extension of what a text is beyond doubt, if that is not prose. In doubt it is prose: most texts are an
 * application's short strings, which hold all manner of brackets.
 */
export function recognise(text: string): string | undefined {
  if (!text.includes('\n') && !/^\s*[<{[]/.test(text)) return undefined;
  if (isPlainlyHtml(text)) return '.html';
  const whole = text.trim();
  const opening = whole.slice(0, OPENING_LENGTH);
  if (isXml(opening, whole)) return EXTENSION_BY_ROOT.get(FIRST_ELEMENT.exec(opening)?.[1] ?? '') ?? '.xml';
  if (isJson(opening, whole)) return '.json';
  const byOpening = OPENINGS.find(([, pattern]) => pattern.test(opening))?.[0];
  if (byOpening) return byOpening;
  return hasFencedCode(whole) ? '.md' : recogniseData(opening, whole.length > OPENING_LENGTH);
}

function isXml(opening: string, whole: string): boolean {
  if (XML_PROLOG.test(opening)) return whole.endsWith('>');
  const root = XML_ROOT.exec(opening)?.[1];
  return root !== undefined && !HTML_FRAGMENT.test(root) && whole.endsWith(`</${root}>`);
}

function isJson(opening: string, whole: string): boolean {
  if (!(JSON_OBJECT.test(opening) || JSON_STRINGS.test(opening)) || !/[}\]]/.test(whole.at(-1)!)) return false;
  // What is this long, or laid out in lines, is JSON even with a comment or a comma too many.
  if (whole.length > OPENING_LENGTH || /^[[{\s]{1,40}\n/.test(opening)) return true;
  return [whole, whole.split('\n', 1)[0]!].some(parsesAsJson);
}

function parsesAsJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function hasFencedCode(text: string): boolean {
  const fence = FENCE.exec(text);
  return fence !== null && /^ {0,3}(?:```|~~~)/m.test(text.slice(fence.index + fence[0].length));
}
