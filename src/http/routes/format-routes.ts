import { FORMATS } from '../../formats/registry.js';
import { formatListSchema, type FormatList } from '../../jobs/index.js';
import { route, type Route } from '../route.js';

export function formatRoutes(): Route[] {
  const formats: FormatList['formats'] = FORMATS.map((format) => ({
    id: format.id,
    name: format.name,
    extensions: [...format.extensions, ...(format.templateExtensions ?? [])],
    mediaTypes: [...format.mediaTypes],
    options: [...format.options],
    binary: format.binary ?? false,
    ...(!format.binary && { preview: format.preview, decoding: format.decoding }),
  }));
  return [
    route({
      method: 'get',
      path: '/v1/formats',
      operationId: 'listFormats',
      summary: 'List the formats, with their extensions, media types and options',
      answers: { 200: { description: 'The formats.', schema: formatListSchema } },
      handle: () => ({ formats }),
    }),
  ];
}
