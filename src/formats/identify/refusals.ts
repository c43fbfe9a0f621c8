import { GatewayError } from '../../core/errors.js';
import type { Format } from '../format.js';
import { FORMAT_IDS } from '../registry.js';

/** A kind of file, as a refusal describes it. */
export interface Kind {
  /** Completes "This is …". */
  what: string;
  /** What to do with a binary file, which no stated format can help. */
  cure?: string;
}

const SAVE_AS = 'Save or export it as a Word, PowerPoint or Excel file, or as HTML, and translate that.';
const SAVE_ANEW = 'Save it as .docx, .xlsx or .pptx, without a password, and translate that.';
const NO_TEXT = 'Take its text out with another tool, and translate that.';
const UNPACK = 'Unpack it, and translate the files in it.';

/** Only the wording of refusals. The registry is asked first, so a new format needs no change here. */
const KINDS: [extensions: string, what: string, cure?: string][] = [
  ['rst adoc asciidoc org textile', 'text with lightweight markup'],
  ['tex latex', 'LaTeX'],
  ['json5', 'JSON5'],
  ['ipynb', 'a notebook'],
  ['toml ini cfg conf config env lock service webmanifest', 'a configuration file'],
  ['properties strings stringsdict xcstrings ftl', 'a locale file'],
  ['sdlxliff mqxliff', "a translation tool's own kind of XLIFF"],
  ['tmx', 'a TMX translation memory'],
  ['tbx', 'a TBX glossary'],
  ['ass ssa sbv', 'a subtitle file other than SRT or WebVTT'],
  ['rtf', 'RTF'],
  ['ics vcf', 'a calendar or contact file'],
  ['eml mbox', 'an e-mail with its headers'],
  ['ts', 'TypeScript or a Qt translation file'],
  ['js mjs cjs jsx tsx vue svelte astro py rb go rs java kt swift c h cpp cs sh bash bat ps1 sql', 'source code'],
  ['css scss sass less', 'a style sheet'],
  ['pdf', 'a PDF', SAVE_AS],
  ['xlsm xlsb', 'an Excel workbook with macros, or a binary one', SAVE_ANEW],
  ['doc xls ppt msword cfb', 'an old or password-protected Office file, such as a .doc', SAVE_ANEW],
  ['ods odp', 'an OpenDocument spreadsheet or presentation', SAVE_AS],
  ['mobi', 'an e-book other than EPUB', 'Convert it to EPUB, and translate that.'],
  ['zip', 'a zip archive', UNPACK],
  ['gz tgz gzip bz2 xz zst 7z rar tar', 'an archive', UNPACK],
  ['image png jpg jpeg gif webp avif heic bmp tif tiff ico', 'an image', NO_TEXT],
  ['audio video mp3 wav ogg mp4 mov webm', 'a recording', NO_TEXT],
];
const KIND_BY_EXTENSION = new Map<string, Kind>(
  KINDS.flatMap(([extensions, what, cure]) => extensions.split(' ').map((each) => [`.${each}`, { what, cure }])),
);

export const BINARY: Kind = { what: 'a binary file', cure: NO_TEXT };
export const CODE: Kind = { what: 'a template of code or settings' };

export function kindByExtension(extension: string): Kind | undefined {
  return KIND_BY_EXTENSION.get(extension);
}

/** A media type most often ends as the extension does, as `text/x-yaml`, or begins with the kind, as `image/png`. */
export function kindByMediaType(type: string): Kind | undefined {
  return kindByExtension(`.${type.split(/[/+.-]/).at(-1)}`) ?? kindByExtension(`.${type.split('/')[0]}`);
}

export const STATE_TEXT = 'set "format" to "text" (--format text on the command line)';

export function unsupportedFormat({ what, cure }: Kind, subject = 'This'): GatewayError {
  const advice =
    cure ??
    `Send its prose as one of: ${FORMAT_IDS.join(', ')}. To have all of it, syntax too, read as prose, ${STATE_TEXT}.`;
  return new GatewayError('unsupported_format', `${subject} is ${what}, which cannot be translated. ${advice}`, {
    field: cure ? 'text' : 'format',
  });
}

/** For a binary file that a format reads, but whose name or stated format says that it is text. */
export function misnamed({ id, name }: Format, extension: string): GatewayError {
  const message = `This is a file in the ${name} format, and cannot be read as text. Give it a name that ends in ${extension}, or set "format" to "${id}".`;
  return new GatewayError('unsupported_format', message, { field: 'format' });
}

export function fileForMachines(): GatewayError {
  const message = `By its name this is a file that programs read, and translating it would break it. Copy it as it is. If it is prose after all, ${STATE_TEXT}. For prose within JSON or YAML, state that format and name its "fields".`;
  return new GatewayError('unsupported_format', message, { field: 'format' });
}
