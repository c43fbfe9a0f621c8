import { ProviderError } from './provider.js';

const ANSWER_SCHEMA = {
  type: 'object',
  properties: {
    items: {
      type: 'array',
      items: {
        type: 'object',
        properties: { id: { type: 'integer' }, from: { type: 'string' }, text: { type: 'string' } },
        required: ['id', 'text'],
      },
    },
  },
  required: ['items'],
};

export const JSON_MODE = { type: 'json_object' };

/** Each field's values, best first. After the last, the field is left out. */
const CHOICES: Record<string, unknown[]> = {
  // LM Studio takes only a schema, and some servers take neither.
  response_format: [JSON_MODE, { type: 'json_schema', json_schema: { name: 'translations', schema: ANSWER_SCHEMA } }],
  // Ollama's default of 1.0 makes a model invent. Reasoning models refuse any other.
  temperature: [0],
};

/** The fields of a request that the operator did not set. No server says which it takes, except by refusing one. */
export class DefaultFields {
  readonly #remaining: Map<string, unknown[]>;

  constructor(parameters: Record<string, unknown> = {}) {
    const unset = Object.entries(CHOICES).filter(([name]) => !(name in parameters));
    this.#remaining = new Map(unset.map(([name, values]) => [name, [...values]]));
  }

  current(): Record<string, unknown> {
    return Object.fromEntries([...this.#remaining].map(([name, values]) => [name, values[0]]));
  }

  /** Gives up the value that `error` objects to, and tells whether there was one among those `sent`. */
  dropRefused(sent: Record<string, unknown>, error: unknown): boolean {
    if (!(error instanceof ProviderError) || error.code !== 'provider_rejected') return false;
    const reason = error.message.replace(/json_object|json_schema|json mode|response format/gi, 'response_format');
    const name = Object.keys(sent).find((field) => sent[field] !== undefined && reason.toLowerCase().includes(field));
    if (name === undefined) return false;
    const values = this.#remaining.get(name)!;
    // Requests in flight together are refused together, for one value.
    if (values[0] === sent[name]) values.shift();
    return true;
  }
}
