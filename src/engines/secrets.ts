const SECRET_NAME = /authorization|key|secret|token|password|credential/i;
/** Hiding every occurrence of a shorter string would only garble the message. */
const MIN_SECRET_LENGTH = 4;

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The values in settings or headers, at any depth, whose names say that they are secret. */
export function secretsIn(values: object): string[] {
  return Object.entries(values).flatMap(([name, value]: [string, unknown]) => {
    if (typeof value === 'object' && value !== null) return secretsIn(value);
    // The last word is the secret in "Bearer abc".
    return typeof value === 'string' && isSecretName(name) ? [value, value.split(' ').at(-1)!] : [];
  });
}

/** Vendors echo a key whole, URL-encoded, or with stars for its middle. */
export function redact(message: string, secrets: readonly string[]): string {
  return secrets
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .flatMap((secret) => [secret, encodeURIComponent(secret)])
    .reduce((text, secret) => text.replaceAll(secret, '[hidden]'), message)
    .replace(/(?<![\w-])[\w-]+\*{3,}[\w-]*/g, '[hidden]');
}
