import { GatewayError } from '../../core/errors.js';

const MB = 1024 * 1024;

/** docs/office.md lists them. Within them, a result never needs ZIP64's longer numbers. */
export const LIMITS = {
  entries: 50_000,
  directoryBytes: 16 * MB,
  entryBytes: 1024 * MB,
  totalBytes: 2048 * MB,
  /** These two are for the entries that are read, and so held in memory. Pictures are not. */
  readEntryBytes: 100 * MB,
  readTotalBytes: 200 * MB,
};

export function damaged(reason: string, section?: string, cause?: unknown): GatewayError {
  return new GatewayError(
    'malformed_document',
    `The file is damaged: ${reason}. Open it in the program that made it, save it again, and send that.`,
    section === undefined ? {} : { section: shortName(section) },
    { cause },
  );
}

export function tooLarge(subject: string, mostBytes: number, section?: string): GatewayError {
  return new GatewayError(
    'document_too_complex',
    `${subject} unpacks to more than ${(mostBytes / MB).toLocaleString('en')} MB. Divide the file into smaller ones.`,
    section === undefined ? {} : { section: shortName(section) },
  );
}

export function tooManyEntries(): GatewayError {
  return new GatewayError(
    'document_too_complex',
    `The file has more than ${LIMITS.entries.toLocaleString('en')} entries, or a list of them over ${LIMITS.directoryBytes / MB} MB. Divide it into smaller ones.`,
  );
}

export function passwordProtected(): GatewayError {
  const message = 'The file is protected by a password. Save a copy without one, and translate that.';
  return new GatewayError('unsupported_format', message, { field: 'text' });
}

/** These are what a file under an Office name most often is instead. `opening` has a character for each byte. */
export function refuseOtherDocument(opening: string): void {
  const refuse = (message: string): never => {
    throw new GatewayError('unsupported_format', message, { field: 'text' });
  };
  if (opening.startsWith('\xD0\xCF\x11\xE0')) {
    refuse(
      'This is an old or password-protected Office file, such as a .doc, which cannot be translated. Save it as .docx, .xlsx or .pptx, without a password, and translate that.',
    );
  }
  if (opening.includes('%PDF-'))
    refuse('This is a PDF, which cannot be translated. Send the file that it was made from.');
}

/** A name in an archive may be 65,535 bytes long. */
export function shortName(name: string): string {
  return name.length > 200 ? `${name.slice(0, 200).toWellFormed()}…` : name;
}

/** Runs the reader of one entry, and makes its refusal name the entry. */
export function inEntry<Result>(name: string, read: () => Result): Result {
  try {
    return read();
  } catch (cause) {
    if (!(cause instanceof GatewayError) || cause.details.section !== undefined) throw cause;
    const { code, details, message } = cause;
    const section = shortName(name);
    if (code === 'invalid_encoding') throw damaged(`${section} is not in the encoding that it declares`, name, cause);
    if (code !== 'malformed_document') throw new GatewayError(code, message, { ...details, section }, { cause });
    const place = details.line ? ` at line ${details.line}, column ${details.column}` : '';
    throw damaged(`${section} is not well formed${place}`, name, cause);
  }
}
