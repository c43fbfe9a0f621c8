import { csv } from './csv/format.js';
import { epub } from './epub/format.js';
import { docx } from './docx/format.js';
import type { Format } from './format.js';
import { html } from './html/format.js';
import { json } from './json/format.js';
import { odt } from './odt/format.js';
import { po } from './po/format.js';
import { pptx } from './pptx/format.js';
import { srt, vtt } from './subtitles/format.js';
import { markdown, mdx } from './markdown/format.js';
import { text } from './text/format.js';
import { xliff } from './xliff/format.js';
import { xlsx } from './xlsx/format.js';
import { xml } from './xml/format.js';
import { yaml } from './yaml/format.js';

const REGISTERED = [text, html, xml, markdown, mdx, json, yaml, csv, xliff, po, srt, vtt, docx, pptx, xlsx, odt, epub];

export type FormatId = (typeof REGISTERED)[number]['id'];

export const FORMATS: readonly Format<FormatId>[] = REGISTERED;
export const FORMAT_IDS = FORMATS.map(({ id }) => id);

export function formatById(id: FormatId): Format<FormatId> {
  return FORMATS.find((format) => format.id === id)!;
}

/** `extension` is in lower case, with its dot. */
export function formatByExtension(extension: string): Format<FormatId> | undefined {
  return (
    FORMATS.find(({ extensions }) => extensions.includes(extension)) ??
    FORMATS.find(({ templateExtensions }) => templateExtensions?.includes(extension))
  );
}

/** A type that no format lists goes by its suffix: `application/rss+xml` is `application/xml` (RFC 6839). */
export function formatByMediaType(type: string): Format<FormatId> | undefined {
  const listing = (wanted: string): Format<FormatId> | undefined =>
    FORMATS.find(({ mediaTypes }) => mediaTypes.includes(wanted));
  return listing(type) ?? listing(type.replace(/^.*\+/, 'application/'));
}
