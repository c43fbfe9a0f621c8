import * as z from 'zod';
import { route, type Route } from '../route.js';
import { describeApi, type ApiDocument } from './document.js';
import { sendPage, sendViewer } from './page.js';

/** Describes `routes` as they are at the first request, so those added after this call are in it too. */
export function openApiRoutes(routes: readonly Route[]): Route[] {
  let document: ApiDocument | undefined;
  return [
    route({
      method: 'get',
      path: '/openapi.json',
      operationId: 'getOpenApi',
      summary: 'This API in OpenAPI 3.1',
      access: 'public',
      answers: { 200: { description: 'The document.', schema: z.looseObject({ openapi: z.string() }) } },
      handle: () => (document ??= describeApi(routes)),
    }),
    route({
      method: 'get',
      path: '/docs',
      operationId: 'getDocs',
      summary: 'This API as a page to browse',
      access: 'public',
      answers: { 200: { description: 'The page.', contentTypes: ['text/html'] } },
      handle: ({ request, response }) => sendPage(request, response),
    }),
    route({
      method: 'get',
      path: '/docs/viewer.js',
      operationId: 'getDocsViewer',
      summary: 'The script of that page',
      access: 'public',
      answers: { 200: { description: 'Swagger UI.', contentTypes: ['text/javascript'] } },
      handle: ({ request, response }) => sendViewer(request, response),
    }),
  ];
}
