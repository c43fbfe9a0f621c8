import * as z from 'zod';

/** A collection this short cannot have enough faults to matter. */
const FEW = 100;

/**
 * The value with each long array or record cut off after its first bad member, so a valid value stays whole. Zod
 * reports every fault, and a million of them overflow its stack or take hundreds of megabytes.
 */
export function upToFirstFault(schema: z.core.$ZodType, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodDefault) {
    return upToFirstFault(schema.unwrap(), value);
  }
  if (schema instanceof z.ZodUnion) {
    // With a second option for the same kind of value, a fault in the first decides nothing.
    const [only, second] = schema.options.filter((option) => !(option instanceof z.ZodString));
    return only && !second ? upToFirstFault(only, value) : value;
  }
  if (Array.isArray(value)) return schema instanceof z.ZodArray ? cutArray(schema, value) : value;
  if (schema instanceof z.ZodRecord) return cutRecord(schema, value);
  return schema instanceof z.ZodObject ? cutFields(schema, value as Record<string, unknown>) : value;
}

function cutArray({ element }: z.ZodArray, given: readonly unknown[]): unknown[] {
  const kept: unknown[] = [];
  for (const member of given) {
    kept.push(upToFirstFault(element, member));
    if (given.length > FEW && !z.safeParse(element, kept.at(-1)).success) break;
  }
  return kept;
}

function cutRecord({ keyType, valueType }: z.ZodRecord, given: object): object {
  const keys = Object.keys(given);
  const kept: [string, unknown][] = [];
  for (const key of keys) {
    const member = upToFirstFault(valueType, given[key as keyof object]);
    kept.push([key, member]);
    // Zod skips this key, so a fault in it would not fail what is left.
    if (keys.length <= FEW || key === '__proto__') continue;
    if (!z.safeParse(keyType, key).success || !z.safeParse(valueType, member).success) break;
  }
  return Object.fromEntries(kept);
}

function cutFields({ shape }: z.ZodObject, given: Record<string, unknown>): object {
  let kept = given;
  for (const name of Object.keys(given)) {
    if (!Object.hasOwn(shape, name)) continue;
    const field = upToFirstFault(shape[name] as z.ZodType, given[name]);
    if (field !== given[name]) kept = { ...kept, [name]: field };
  }
  return kept;
}
