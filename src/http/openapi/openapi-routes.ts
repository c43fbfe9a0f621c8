import { z } from 'zod';
import { route, type Route } from '../route.js';
import { describeApi, type ApiDocument } from './document.js';
import { renderPage } from './page.js';

/** Describes `routes` as they are at the first request, so those added after this call are in it too. */
export function openApiRoutes(routes: readonly Route[]): Route[] {
  let document: ApiDocument | undefined;
  let page: string | undefined;
  const describe = (): ApiDocument => (document ??= describeApi(routes));
  return [
    route({
      method: 'get',
      path: '/openapi.json',
      operationId: 'getOpenApi',
      summary: 'This API in OpenAPI 3.1',
      access: 'public',
      answers: { 200: { description: 'The document.', schema: z.looseObject({ openapi: z.string() }) } },
      handle: describe,
    }),
    route({
      method: 'get',
      path: '/docs',
      operationId: 'getDocs',
      summary: 'This API as a page to browse',
      access: 'public',
      answers: { 200: { description: 'The page.', contentTypes: ['text/html'] } },
      handle: ({ response }) => void response.type('html').end((page ??= renderPage(describe()))),
    }),
  ];
}
