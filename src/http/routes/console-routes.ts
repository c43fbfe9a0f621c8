import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { route, type Route } from '../route.js';

const ICON =
  "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'><rect width='24' height='24' rx='6' fill='#0d6b63'/><path d='M5 9h8m3 0h3M5 15h3m3 0h8' stroke='#fff' stroke-width='2.5'/></svg>";

interface Page {
  html: string;
  policy: string;
}

export function consoleRoutes(): Route[] {
  let page: Page | undefined;
  return [
    route({
      method: 'get',
      path: '/',
      operationId: 'getConsole',
      summary: 'The web console',
      access: 'public',
      answers: { 200: { description: 'The page.', contentTypes: ['text/html'] } },
      async handle({ response }) {
        page ??= await readPage();
        response.set('Content-Security-Policy', page.policy).type('html').end(page.html);
      },
    }),
  ];
}

/** Everything is inline, so the policy need not trust the gateway's other answers, which hold users' documents. */
async function readPage(): Promise<Page> {
  const read = (name: string): Promise<string> => readFile(new URL(`../../console/${name}`, import.meta.url), 'utf8');
  const [script, style] = await Promise.all([read('main.js'), read('main.css')]);
  const policy = [
    "default-src 'none'",
    `script-src 'sha256-${hash('sha256', script, 'base64')}'`,
    "connect-src 'self'",
    // Previews inherit this policy, and show a document's own styles and embedded images.
    "style-src 'unsafe-inline'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Transplice</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<style>${style}</style>
<noscript>The console needs JavaScript.</noscript>
<div id="console"></div>
<script>${script}</script>
</html>`;
  return { html, policy };
}
