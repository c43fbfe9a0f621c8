import * as z from 'zod';
import { GatewayError } from '../core/errors.js';
import { validate } from '../core/validate.js';

type Property = z.core.JSONSchema.JSONSchema;

/** Makes a reader that gives each value of a query the type that its field has in the schema, then validates. */
export function queryReader<Query>(
  schema: z.ZodObject & z.ZodType<Query>,
  ignoresEmpty = false,
): (url: string) => Query {
  // Found at the first call, since for all routes together it would slow the start.
  let knownTypes: Map<string, string[]> | undefined;
  return (url) => {
    const types = (knownTypes ??= typesOfFields(schema));
    const start = url.indexOf('?');
    const query = new URLSearchParams(start < 0 ? '' : url.slice(start));
    const names = [...query].filter(([, value]) => !ignoresEmpty || value !== '').map(([name]) => name);
    const fields = [...new Set(names)].map((name) => [name, convert(name, query.getAll(name), types.get(name) ?? [])]);
    return validate(schema, Object.fromEntries(fields));
  };
}

function typesOfFields(schema: z.ZodObject): Map<string, string[]> {
  const { properties = {} } = z.toJSONSchema(schema, { io: 'input' });
  return new Map(Object.entries(properties).map(([name, property]) => [name, typesOf(property as Property)]));
}

function typesOf({ type, anyOf = [] }: Property): string[] {
  return [type ?? [], anyOf.flatMap(typesOf)].flat();
}

/** What does not convert stays a string, for the schema to refuse. */
function convert(name: string, values: string[], types: string[]): unknown {
  const value = values[0]!;
  if (types.includes('array')) {
    // An entry that holds a comma can be given in a JSON array.
    if (values.length === 1 && /^\[\s*["\]]/.test(value)) return parseJson(name, value);
    return values.flatMap((list) => list.split(',')).map((entry) => entry.trim());
  }
  if (values.length > 1)
    throw new GatewayError('invalid_request', `"${name}" is given twice. Give it once.`, { field: name });
  if (types.includes('object')) return parseJson(name, value);
  if (types.includes('boolean') && /^(true|false|1|0)$/i.test(value)) return /^[t1]/i.test(value);
  if ((types.includes('number') || types.includes('integer')) && /^-?\d+(\.\d+)?$/.test(value)) return Number(value);
  return value;
}

function parseJson(name: string, value: string): unknown {
  try {
    return JSON.parse(value);
  } catch {
    throw new GatewayError('invalid_request', `"${name}" is not valid: in a query it is written as JSON.`, {
      field: name,
    });
  }
}
