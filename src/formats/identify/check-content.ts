import { GatewayError } from '../../core/errors.js';
import type { Format } from '../format.js';
import { formatByExtension, type FormatId } from '../registry.js';
import { tellingExtension } from './choose-format.js';
import { recognise } from './recognise.js';
import { CODE, kindByExtension, unsupportedFormat } from './refusals.js';
import { writesCode } from './writes-code.js';

/** The format that a text has beyond doubt, or undefined for prose. Throws `unsupported_format` if none reads it. */
export function formatOfContent(text: string, subject?: string): Format<FormatId> | undefined {
  const extension = recognise(text);
  if (extension === undefined) return undefined;
  const format = formatByExtension(extension);
  if (format) return format;
  throw unsupportedFormat(kindByExtension(extension)!, subject);
}

/** Text is what is left when nothing says otherwise, so it is refused if it is plainly something else. */
export function checkProse(text: string, subject: string): void {
  const format = formatOfContent(text, subject);
  if (!format) return;
  const message = `${subject} looks like a document in ${format.name}. Set "format" to "${format.id}", or to "text" to have it read as prose.`;
  throw new GatewayError('format_required', message, { field: 'format' });
}

/** A page may open as these do: with an XML declaration, front matter, PHP or a script's first line. */
const MAY_BE_PAGE = ['.html', '.xml', '.md', '.yaml', '.php', '.sh'];

/** A name does not prove that a file is a page: it may be misnamed, and a template language writes anything. */
export function checkTemplate(text: string, name: string, format: Format): void {
  if (format.templateExtensions?.includes(tellingExtension(name)) && writesCode(text)) throw unsupportedFormat(CODE);
  if (format.id === 'html' && !MAY_BE_PAGE.includes(recognise(text) ?? '.html')) checkProse(text, 'This');
}
