import type { Request, Response } from 'express';
import { GatewayError } from '../core/errors.js';
import type { Upload, Uploads } from '../jobs/index.js';
import type { Bodies } from './bodies.js';
import { streamMultipart, type FormPart } from './multipart.js';

export interface UploadCall {
  tenant: string;
  request: Request;
  response: Response;
}

export interface FileForm {
  /** The first part named `file`. */
  file?: FormPart<Upload>;
  fields: FormPart[];
}

/** Whether a form's file is in a binary format, by the fields that have arrived. */
export type IsBinary = (file: Omit<FormPart, 'bytes'>, fields: FormPart[]) => boolean;

const MAX_FIELDS_BYTES = 8 << 20;

/** Takes in a job's file as it arrives. It is erased when `use` has ended, unless a job was made of it. */
export class FileUploads {
  constructor(
    private readonly bodies: Bodies,
    private readonly uploads: Uploads,
  ) {}

  withRaw<Result>(call: UploadCall, isBinary: boolean, use: (file: Upload) => Promise<Result>): Promise<Result> {
    return this.bodies.streamed(call.request, call.response, this.bodies.limitFor(isBinary), ({ chunks }) =>
      this.uploads.with(call.tenant, async (receive) => use(await receive(chunks))),
    );
  }

  withForm<Result>(call: UploadCall, isBinary: IsBinary, use: (form: FileForm) => Promise<Result>): Promise<Result> {
    const { bodies } = this;
    const { tenant, request, response } = call;
    const textLimit = bodies.limitFor(false);
    return bodies.streamed(request, response, Math.max(textLimit, bodies.limitFor(true)), (body) =>
      this.uploads.with(tenant, async (receive) => {
        const form: FileForm = { fields: [] };
        let fieldsBytes = 0;
        await streamMultipart(request.headers, body.chunks, textLimit, async ({ bytes, ...part }) => {
          if (part.name === 'file' && !form.file) {
            // A plain field has been decoded as text.
            body.limitTo(bodies.limitFor(part.filename !== undefined && isBinary(part, form.fields)));
            form.file = { ...part, bytes: await receive(bytes) };
            return;
          }
          const chunks: Uint8Array[] = [];
          for await (const chunk of bytes) {
            fieldsBytes += chunk.length;
            if (fieldsBytes > MAX_FIELDS_BYTES) throw fieldsTooLarge(part.name);
            chunks.push(chunk);
          }
          form.fields.push({ ...part, bytes: Buffer.concat(chunks) });
        });
        // A field after the file may have named another format.
        if (form.file) body.limitTo(bodies.limitFor(isBinary(form.file, form.fields)));
        return use(form);
      }),
    );
  }
}

function fieldsTooLarge(name = ''): GatewayError {
  const message = 'A form has one "file", and may hold up to 8 MB besides.';
  return new GatewayError('invalid_request', message, { field: name.slice(0, 80) });
}
