// Starts Swagger UI on the page at /docs. The build puts this after Swagger UI's own script.

interface ApiDocument {
  paths: Record<string, Record<string, { parameters: { content?: object }[] }>>;
}

declare function SwaggerUIBundle(options: object): void;

const root = new URL('..', (document.currentScript as HTMLScriptElement).src);
const documentUrl = new URL('openapi.json', root).href;

const darkness = matchMedia('(prefers-color-scheme: dark)');
const followTheme = (): void => void document.documentElement.classList.toggle('dark-mode', darkness.matches);
darkness.addEventListener('change', followTheme);
followTheme();

SwaggerUIBundle({
  dom_id: '#reference',
  url: documentUrl,
  deepLinking: true,
  filter: true,
  // By default it sends the document's address to a checker at swagger.io.
  validatorUrl: null,
  responseInterceptor: (response: { url: string; text: string }) =>
    response.url === documentUrl ? { ...response, text: JSON.stringify(forViewer(response.text)) } : response,
});

function forViewer(text: string): object {
  const api = JSON.parse(text) as ApiDocument;
  const operations = Object.values(api.paths).flatMap((methods) => Object.values(methods));
  for (const parameter of operations.flatMap(({ parameters }) => parameters)) {
    // Swagger UI would make up a value for a parameter that is JSON, and send it.
    if (parameter.content) Object.assign(parameter, { content: undefined, schema: { type: 'string', format: 'json' } });
  }
  // Calls go where the page came from, a proxy's path prefix included.
  return { ...api, servers: [{ url: root.href.slice(0, -1) }] };
}
