import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { Request, Response } from 'express';

/** The build puts Swagger UI here, so users install the one script that is needed and not its whole package. */
const read = (name: string): Promise<Buffer> => readFile(new URL(`../../console/reference/${name}`, import.meta.url));

export async function sendPage(request: Request, response: Response): Promise<void> {
  // The policy names no origin for scripts, because the gateway's other answers hold users' documents.
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "connect-src 'self'",
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
  // Relative, so that the page works behind a proxy's path prefix.
  const root = request.path.endsWith('/') ? '../' : './';
  response.set('Content-Security-Policy', policy).type('html').end(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Transplice API</title>
<link rel="icon" href="data:,">
<style nonce="${nonce}">${String(await read('main.css'))}</style>
<noscript>This page needs JavaScript. It shows <a href="${root}openapi.json">openapi.json</a>.</noscript>
<main id="reference"></main>
<script nonce="${nonce}" src="${root}docs/viewer.js"></script>
</html>`);
}

export async function sendViewer(request: Request, response: Response): Promise<void> {
  const packed = await read('viewer.js.gz');
  response.type('js').vary('Accept-Encoding');
  if (request.acceptsEncodings('gzip')) response.set('Content-Encoding', 'gzip').end(packed);
  else response.end(await promisify(gunzip)(packed));
}
