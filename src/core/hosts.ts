/** A URL writes an IPv6 address in brackets; a socket or an address parser takes it without. */
export function withoutBrackets(host: string): string {
  return host.replace(/^\[|\]$/g, '');
}
