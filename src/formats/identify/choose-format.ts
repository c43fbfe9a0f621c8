import type { Format } from '../format.js';
import { formatByExtension, formatByMediaType, type FormatId } from '../registry.js';
import { extensionOf, isForMachines, withoutTemplateExtension } from './file-names.js';
import { CODE, fileForMachines, kindByExtension, kindByMediaType, unsupportedFormat } from './refusals.js';

/** What tools send for any file, and so no statement about this one. */
const SAYS_NOTHING = ['', 'text/plain', 'application/octet-stream', 'application/x-www-form-urlencoded'];

export function saysNothing(mediaType: string): boolean {
  return SAYS_NOTHING.includes(mediaType);
}

/**
 * The format of a file by its name, else by its media type. Undefined if neither says anything, as for `README`.
 * Throws `unsupported_format` for a file that no format reads.
 */
export function chooseFormat(name = '', mediaType = ''): Format<FormatId> | undefined {
  if (isForMachines(name)) throw fileForMachines();
  const extension = tellingExtension(name);
  const named = formatByExtension(extension);
  // A template of JSON or YAML is not yet either.
  if (named?.isData && withoutTemplateExtension(name)) throw unsupportedFormat(CODE);
  if (named) return named;
  const kind = kindByExtension(extension);
  if (kind) throw unsupportedFormat(kind);

  const typed = saysNothing(mediaType) ? undefined : formatByMediaType(mediaType);
  if (typed) return typed;
  if (!saysNothing(mediaType)) {
    const { what = 'a file', cure } = kindByMediaType(mediaType) ?? {};
    throw unsupportedFormat({ what: `${what} (${mediaType.slice(0, 80)})`, cure });
  }
  if (extension) throw unsupportedFormat({ what: `a ${extension} file` });
  return undefined;
}

/** A template goes by what it writes, if its name says so: `.yml` in `config.yml.j2`, but not `.en` in `mail.en.hbs`. */
export function tellingExtension(name: string): string {
  const inner = extensionOf(withoutTemplateExtension(name) ?? '');
  return formatByExtension(inner) || kindByExtension(inner) ? inner : extensionOf(name);
}
