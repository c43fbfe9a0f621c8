import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import type { ApiDocument, Content } from '../../src/http/openapi/document.js';
import type { CallOptions, Gateway } from '../support/gateway.js';

/** The published objects are open. Closed, they also catch a field that is sent but not described. */
function closeObjects(_key: string, value: Record<string, unknown> | null) {
  const open = value?.type === 'object' && value.properties && !('additionalProperties' in value);
  return open ? { ...value, additionalProperties: false } : value;
}

/** Calls a gateway, and fails on any request or answer that its own OpenAPI document does not describe. */
export async function checkAgainstDocument(gateway: Gateway) {
  const document: ApiDocument = JSON.parse((await gateway.call('GET', '/openapi.json')).text, closeObjects);
  const ajv = addFormats(new Ajv2020({ strictSchema: false }));
  ajv.addSchema({ components: document.components }, 'api');
  const operations = Object.entries(document.paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, method, path })),
    )
    .sort((one, other) => one.path.split('{').length - other.path.split('{').length);
  const succeeded = new Set<string>();

  function checkBody(content: Content | undefined, type: string, body: unknown) {
    expect(Object.keys(content ?? {})).toContain(type);
    const reference = content![type].schema?.$ref;
    if (reference && !ajv.validate(`api${reference}`, body))
      throw new Error(`Not a ${reference}: ${JSON.stringify(ajv.errors)}\n${JSON.stringify(body)}`);
  }

  function checkAnswer(
    method: string,
    url: string,
    { status, headers, json }: { status: number; headers: Headers; json?: unknown },
  ) {
    const [path] = url.split('?');
    const operation = operations.find(
      (each) =>
        each.method === method.toLowerCase() && new RegExp(`^${each.path.replace(/\{\w+\}/g, '[^/]+')}$`).test(path),
    );
    const answer = operation?.responses[status < 400 ? status : 'default'];
    if (!answer) throw new Error(`The document has no answer ${status} to ${method} ${path}.`);
    const type = headers.get('content-type')?.split(';')[0];
    if (type || answer.content) checkBody(answer.content, type!, json);
    if (status < 300) succeeded.add(operation.operationId);
    return operation;
  }

  async function call(status: number, method: string, url: string, options: CallOptions = {}) {
    const answer = await gateway.call(method, url, options);
    if (answer.status !== status) throw new Error(`${method} ${url} answered ${answer.status}: ${answer.text}`);
    const { requestBody, parameters } = checkAnswer(method, url, answer);
    if (status >= 400) return answer;
    const { body } = options;
    if (typeof body === 'object' && !(body instanceof FormData))
      checkBody(requestBody?.content, 'application/json', body);
    const described = parameters.filter((parameter) => parameter.in === 'query').map(({ name }) => name);
    expect(described).toEqual(expect.arrayContaining([...new URL(url, gateway.url).searchParams.keys()]));
    return answer;
  }

  return {
    document,
    call,
    checkAnswer,
    checkBody,
    /** The operations with this tag that have not yet answered with success. */
    notExercised: (tag: string) =>
      operations
        .filter(({ tags, operationId }) => tags.includes(tag) && !succeeded.has(operationId))
        .map(({ operationId }) => operationId),
  };
}

export type Api = Awaited<ReturnType<typeof checkAgainstDocument>>;
