import * as z from 'zod';

export type JsonSchema = z.core.JSONSchema.JSONSchema;

const SCHEMAS = '#/components/schemas/';

/** Gives schemas their names in the document. One that has a name is referred to wherever it occurs. */
export class Components {
  private readonly registry = z.registry<{ id: string }>();

  /** The first name given to a schema stays, and its own `meta({ id })` comes before all. */
  refer(schema: z.ZodType, name: string): JsonSchema {
    if (!this.registry.has(schema)) this.registry.add(schema, { id: schema.meta()?.id ?? name });
    return { $ref: SCHEMAS + this.registry.get(schema)!.id };
  }

  /** Those that are referred to, in `users` or by one another. */
  write(users: object): Record<string, JsonSchema> {
    // As input, so that an answer's objects stay open and a client is not broken by a field that is added later.
    const { schemas } = z.toJSONSchema(this.registry, { io: 'input', uri: (id) => SCHEMAS + id });
    // Zod sets apart the schemas that refer to themselves or carry their own id.
    const { __shared: shared, ...named } = schemas;
    const text = JSON.stringify({ ...named, ...shared?.$defs }, tidy).replaceAll(`${SCHEMAS}__shared#/$defs/`, SCHEMAS);
    const references = JSON.stringify(users) + text;
    const written = Object.entries(JSON.parse(text) as Record<string, JsonSchema>).filter(([name]) =>
      references.includes(`"${SCHEMAS}${name}"`),
    );
    return Object.fromEntries(written.sort(([one], [other]) => one.localeCompare(other)));
  }
}

/** For a schema that is written in place. */
export function inline(schema: z.ZodType): JsonSchema {
  return JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io: 'input' }), tidy)) as JsonSchema;
}

/** Drops what belongs to a schema that stands alone, and what only repeats a type or a format. */
function tidy(this: JsonSchema, key: string, value: unknown): unknown {
  if (['$schema', '$id', 'id'].includes(key) && typeof value === 'string') return undefined;
  if (key === 'pattern' && this.format === 'date-time') return undefined;
  return typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER ? undefined : value;
}
