import { anyOf, type Source, type Use, type Value, withoutOwnLiterals } from './values.js';

const OPERATOR = /^(?:<>|<=|>=|[=<>])/;
export const WILDCARD = /[*?~]/;

/** Whether a lookup or a criterion would read more in a text than its characters. */
export function isPattern(text: string): boolean {
  return WILDCARD.test(text) || (OPERATOR.test(text) && /\p{L}/u.test(text));
}

/** A lookup of equal text, in which `*` and `?` are wildcards. */
export function matching(sought: Value, sources: readonly Source[]): Use[] {
  const pattern = sought.literal?.text;
  if (pattern === undefined || !WILDCARD.test(pattern)) return [{ kind: 'match', sought: sought.sources, sources }];
  // These ask only whether there is any text.
  if (/^(?:\*+|\?\*+|\*+\?\**)$/.test(pattern)) return [];
  return [containing(pattern, sources)];
}

/** Whatever matches a pattern contains its longest plain stretch. */
function containing(pattern: string, sources: readonly Source[]): Use {
  const needle = pattern.split(WILDCARD).reduce((longest, each) => (each.length > longest.length ? each : longest));
  return { kind: 'contains', needle, sources, isSearch: false };
}

export function searching(text: string, sources: readonly Source[]): Use {
  return WILDCARD.test(text) ? containing(text, sources) : { kind: 'contains', needle: text, sources, isSearch: true };
}

/** A criterion of COUNTIF and its kin: `"Paid"`, `"<>Paid"`, `">="&B1`, `"P*"` or a cell that holds one. */
export function meeting(criterion: Value, sources: readonly Source[]): Use[] {
  const [first = criterion, ...rest] = criterion.operands ?? [];
  const { literal } = first;
  const operator = OPERATOR.exec(literal?.text ?? '')?.[0];
  if (!literal || !operator || rest.length > 1 || (rest.length === 1 && literal.text !== operator)) {
    return matching(criterion, sources);
  }
  const isOrder = operator !== '=' && operator !== '<>';
  if (rest[0]) {
    if (isOrder) return [{ kind: 'order', sought: rest[0].sources, sources }];
    return matching(anyOf(rest), sources);
  }
  const text = literal.text.slice(operator.length);
  if (text === '') return [];
  if (/^[-+]?\d[\d.,/:%-]*$/.test(text)) return [{ kind: 'number', sources }];
  if (isOrder) return [{ kind: 'fixed', reason: 'order', sources: withoutOwnLiterals({ sources }) }];
  const mention = { ...literal, operator, text };
  return matching({ sources: [{ mention }], literal: mention }, sources);
}
