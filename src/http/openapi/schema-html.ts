import { escapeUTF8 as escape } from 'entities';
import type { JsonSchema } from './components.js';

const BOUNDS = {
  minimum: 'at least',
  exclusiveMinimum: 'above',
  maximum: 'at most',
  maxLength: 'length up to',
  maxItems: 'items up to',
};

export interface Row {
  name: string;
  /** Such as "required". */
  note: string;
  schema: JsonSchema;
}

/** Descriptions mark code with backticks. */
export function prose(text = ''): string {
  return escape(text).replace(/`([^`]+)`/g, '<code>$1</code>');
}

/** A schema's type in a few words, with a link to any that has a name. */
export function typeHtml(schema: JsonSchema): string {
  const name = schema.$ref && escape(schema.$ref.split('/').at(-1)!);
  if (name) return `<a href="#schema-${name}">${name}</a>`;
  const values = schema.enum ?? ('const' in schema ? [schema.const] : undefined);
  if (values) return values.map((value) => `<code>${escape(JSON.stringify(value))}</code>`).join(' | ');
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return choices.map(typeHtml).join(' | ');
  const element = elementOf(schema);
  if (element)
    return `${schema.type === 'array' ? 'array' : 'map'} of ${element.anyOf || Array.isArray(element.type) ? `(${typeHtml(element)})` : typeHtml(element)}`;
  return escape(schema.format === 'binary' ? 'file' : (schema.format ?? [schema.type ?? 'any'].flat().join(' | ')));
}

/** The fields of an object, also of one that is in an array, a map or a choice. */
export function fieldsHtml(schema: JsonSchema): string {
  const element = elementOf(schema);
  const within = schema.anyOf ?? schema.oneOf ?? (element && [element]);
  if (within) return within.map(fieldsHtml).join('');
  return rowsHtml(
    Object.entries((schema.properties ?? {}) as Record<string, JsonSchema>).map(([name, property]) => ({
      name,
      note: schema.required?.includes(name) ? 'required' : '',
      schema: property,
    })),
  );
}

export function rowsHtml(rows: Row[]): string {
  const items = rows.map(({ name, note, schema }) => {
    const facts = Object.entries({ ...BOUNDS, default: 'default' })
      .filter(([keyword]) => keyword in schema)
      .map(([keyword, words]) => `${words} ${JSON.stringify(schema[keyword])}`);
    const notes = escape([note, ...facts].filter(Boolean).join(', '));
    return `<dt><code>${escape(name)}</code></dt><dd>${typeHtml(schema)} <small>${notes}</small><div>${prose(schema.description)}</div>${fieldsHtml(schema)}</dd>`;
  });
  return rows.length > 0 ? `<dl>${items.join('')}</dl>` : '';
}

function elementOf({ items, additionalProperties, properties }: JsonSchema): JsonSchema | undefined {
  const element = properties ? undefined : (items ?? additionalProperties);
  return typeof element === 'object' ? (element as JsonSchema) : undefined;
}
