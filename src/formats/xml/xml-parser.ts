import { SaxesParser } from 'saxes';
import { GatewayError } from '../../core/errors.js';
import { Places } from '../kit/places.js';

const PREDEFINED: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
/** Answers to every name, so that no entity is undefined and none is expanded or fetched. */
const ANY_ENTITY = new Proxy<Record<string, string>>(
  {},
  {
    get: (_, name: string) =>
      Object.hasOwn(PREDEFINED, name) ? PREDEFINED[name] : /^[\p{L}_:][\p{L}\p{N}_:.-]*$/u.test(name) ? '' : undefined,
  },
);

/** It refuses a document that is not well formed, and names the place. */
export class XmlParser extends SaxesParser<{ position: false; xmlns: false }> {
  constructor(private readonly source: string) {
    super({ position: false, xmlns: false });
    this.ENTITIES = ANY_ENTITY;
  }

  // Not an `error` handler: each handler adds a property, and one more makes V8 run the parser several times slower.
  override fail(message: string): never {
    throw malformed(this.source, Math.min(this.position, this.source.length) - 1, message);
  }
}

/** saxes reads on from a bare `&` to the next `;`, and only then, if ever, complains. */
function findBareAmpersand(source: string, before: number): number | undefined {
  const from = source.lastIndexOf(';', before - 1) + 1;
  const pattern = /<!--[^]*?(?:-->|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)|<\?[^]*?(?:\?>|$)|&(?![^\s&<;"'=]{1,200};)/g;
  for (const match of source.slice(from, before + 1).matchAll(pattern)) if (match[0] === '&') return from + match.index;
  return undefined;
}

function malformed(source: string, offset: number, complaint: string): GatewayError {
  const ampersand = /entity|unclosed tag|unexpected end/.test(complaint)
    ? findBareAmpersand(source, offset)
    : undefined;
  const { line, column } = new Places(source).at(ampersand ?? Math.max(offset, 0));
  const reason =
    ampersand === undefined ? complaint.slice(0, 200).replace(/\.$/, '') : 'a bare "&" must be written "&amp;"';
  return new GatewayError(
    'malformed_document',
    `The XML is not well formed at line ${line}, column ${column}: ${reason}. Correct it, or send it as "html" or "text" if it is not XML.`,
    { line, column },
  );
}
