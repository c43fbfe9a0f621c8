import * as z from 'zod';
import { GatewayError } from '../../core/errors.js';
import { fault } from '../../datasets/ddf/faults.js';
import { pathWithin } from '../../datasets/ddf/folder.js';
import type { Upload } from '../../datasets/import/import-folder.js';
import { contentTypeOf, type Bodies } from '../bodies.js';
import { readMultipart } from '../multipart.js';
import type { Call } from '../route.js';

const FORM = 'multipart/form-data';
const ACTIONS_PART = 'actions';

export const FOLDER_UPLOADS = {
  [FORM]: z
    .record(z.string(), z.file())
    .describe(`Each part is named by its file's path in the package. One named "${ACTIONS_PART}" is an actions file.`),
};

/** A request without a body is an empty folder. */
export function withUpload<Result>(
  bodies: Bodies,
  { request, response }: Call<unknown, unknown>,
  use: (upload: Upload) => Promise<Result>,
): Promise<Result> {
  return bodies.with(request, response, async (body) => {
    if (body.length > 0 && contentTypeOf(request).type !== FORM) {
      const message = `Send the files as ${FORM}, each named by its path: curl -F datapackage.json=@datapackage.json ...`;
      throw new GatewayError('unsupported_media_type', message, { field: 'Content-Type' });
    }
    const folder = new Map<string, Buffer>();
    let actions: Upload['actions'];
    for (const { name = '', filename, bytes } of body.length > 0 ? await readMultipart(request.headers, body) : []) {
      const path = pathWithin(name, { file: 'The form' });
      if (path === ACTIONS_PART ? actions : folder.has(path)) throw fault({ file: path }, 'This file was sent twice.');
      if (path === ACTIONS_PART) actions = { name: filename || ACTIONS_PART, bytes };
      else folder.set(path, bytes);
    }
    return use({ folder, actions });
  });
}
