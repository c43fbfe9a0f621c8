import type * as z from 'zod';
import { GatewayError } from './errors.js';
import { upToFirstFault } from './first-fault.js';

export interface Fault {
  /** Such as `glossary.es` or `text[3]`; empty for the value as a whole. */
  path: string;
  message: string;
}

/** The value as the schema reads it, or a refusal that names the field at fault and what it accepts. */
export function validate<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(upToFirstFault(schema, value), { reportInput: true });
  if (result.success) return result.data;
  const { path, message } = describeFault(result.error, schema, 'field');
  throw new GatewayError('invalid_request', message, path ? { field: path } : {});
}

/** An unknown name comes first, because a misspelt one also shows as a missing one. */
export function describeFault(error: z.ZodError, schema: z.ZodType, noun: 'field' | 'setting'): Fault {
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0]!;
  if (issue.code === 'unrecognized_keys') {
    const path = writePath([...issue.path, issue.keys[0]!]);
    const known = issue.path.length === 0 && 'shape' in schema ? Object.keys(schema.shape as object) : [];
    const cure = known.length > 0 ? ` Use one of: ${known.join(', ')}.` : ' Remove it or correct its name.';
    return { path, message: `"${path}" is not a known ${noun}.${cure}` };
  }
  const { path: within, expectation } = explain(issue);
  const path = writePath(within);
  const subject = path ? `"${path}"` : noun === 'field' ? 'The body' : 'The configuration';
  const missing = issue.input === undefined && ['invalid_type', 'invalid_union'].includes(issue.code);
  return { path, message: `${subject} ${missing ? 'is missing' : 'is not valid'}: ${expectation}.` };
}

function explain(issue: z.core.$ZodIssue): { path: PropertyKey[]; expectation: string } {
  // Zod's own messages for these begin with "Invalid". A schema that has its own knows better what it takes.
  if (['invalid_type', 'invalid_union'].includes(issue.code) && !issue.message.startsWith('Invalid')) {
    return { path: issue.path, expectation: issue.message };
  }
  if (issue.code === 'invalid_type') {
    return { path: issue.path, expectation: `expected ${issue.expected === 'record' ? 'object' : issue.expected}` };
  }
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) {
    return { path: issue.path, expectation: issue.message.replace(/^Invalid \w+: /, '').replace(/^Too/, 'too') };
  }
  const branches = issue.errors.map(([first]) => first!);
  const nearest = branches.find(({ code, path }) => code !== 'invalid_type' || path.length > 0);
  if (nearest) return explain({ ...nearest, path: [...issue.path, ...nearest.path] });
  const types = branches.map((branch) => explain(branch).expectation.replace('expected ', ''));
  return { path: issue.path, expectation: `expected ${types.join(' or ')}` };
}

function writePath(path: readonly PropertyKey[]): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step).slice(0, 80)}`));
  return steps.join('').replace(/^\./, '');
}
