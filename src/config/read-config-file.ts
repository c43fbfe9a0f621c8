import { readFileSync } from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import { isAlias, isScalar, LineCounter, parseDocument, visit } from 'yaml';
import { messageOf, StartupError } from '../core/errors.js';

/** The file's YAML, with each `${NAME}` replaced. Replacing after parsing keeps a value from being read as YAML. */
export function readConfigFile(
  path: string,
  env: NodeJS.ProcessEnv,
  text = readConfigText(path),
): Record<string, unknown> {
  const lineCounter = new LineCounter();
  // A pretty error quotes the line, which may hold a key.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const fail = (offset: number, message: string): never => {
    throw new StartupError(`${path}, line ${lineCounter.linePos(offset).line}: ${message}`);
  };
  for (const { pos, message } of document.errors) {
    const atVariable = text.split('\n')[lineCounter.linePos(pos[0]).line - 1]!.includes('${');
    fail(pos[0], `${message}.${atVariable ? ' Inside [ ] or { }, put "${NAME}" in quotes.' : ''}`);
  }

  visit(document, (key, node) => {
    // YAML's own error would quote the name, which may be a password that starts with "*".
    if (isAlias(node) && !node.resolve(document))
      fail(node.range![0], 'a value that starts with "*" must be in quotes, or name an earlier "&" anchor.');
    if (key === 'key' || !isScalar(node)) return;
    // A key such as 007 or 1e5 must stay as it was typed; settings that are numbers read their own.
    if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    if (typeof node.value !== 'string') return;
    node.value = node.value.replace(
      /\$\{(\w+)\}/g,
      (_, name: string) => env[name] || fail(node.range![0], `the variable ${name} is not set.`),
    );
  });
  const settings: unknown = document.toJS() ?? {};
  if (typeof settings !== 'object' || Array.isArray(settings)) fail(0, 'expected settings, as "name: value".');
  return settings as Record<string, unknown>;
}

export function decodeConfig(bytes: Uint8Array): string {
  return legacyHookDecode(bytes, 'utf-8');
}

export function readConfigText(path: string): string {
  try {
    return decodeConfig(readFileSync(path));
  } catch (error) {
    throw new StartupError(`The configuration file ${path} cannot be read: ${messageOf(error)}`);
  }
}
