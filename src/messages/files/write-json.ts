import type { Bundle } from '../bundle.js';

type Tree = { [step: string]: Tree | string };

/** The file in slices, so that a caller can take breaks. Some are empty. */
export function* writeJson(entries: Iterable<readonly [string, string]>, nested: boolean): Generator<string> {
  // Without a prototype, `__proto__` is a key like any other.
  const bundle = Object.create(null) as Bundle;
  let start = '{';
  for (const [key, text] of entries) {
    if (nested) bundle[key] = text;
    yield nested ? '' : `${start}\n  ${JSON.stringify(key)}: ${JSON.stringify(text)}`;
    start = ',';
  }
  yield nested || start === '{' ? `${JSON.stringify(yield* nest(bundle), asArray, 2)}\n` : '\n}\n';
}

/** A key that is a sentence, or that runs through another's text, stays whole: i18next finds it either way. */
function* nest(bundle: Bundle): Generator<'', Tree> {
  const root = Object.create(null) as Tree;
  for (const [key, text] of Object.entries(bundle)) {
    const steps = /^[^\s.]+(?:\.[^\s.]+){1,31}$/.test(key) ? key.split('.') : [key];
    let [tree, depth] = [root, 0];
    while (depth < steps.length - 1 && bundle[steps.slice(0, depth + 1).join('.')] === undefined) {
      tree = (tree[steps[depth++]!] ??= Object.create(null) as Tree) as Tree;
    }
    tree[steps.slice(depth).join('.')] = text;
    yield '';
  }
  return root;
}

/** An array is imported as `list.0`, `list.1` and so on. */
function asArray(key: string, value: Tree | string): unknown {
  if (typeof value === 'string' || key === '') return value;
  return Object.keys(value).every((step, index) => step === String(index)) ? Object.values(value) : value;
}
