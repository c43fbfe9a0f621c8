import type * as z from 'zod';
import { keySetting, strictSettings, textSetting, urlSetting } from '../core/settings.js';

export const s3SettingsSchema = strictSettings({
  bucket: textSetting("a bucket's name, without s3:// or a path", /^[a-z\d][\w.-]*$/i),
  region: textSetting('a region such as eu-west-1', /^[\w-]+$/),
  url: urlSetting().optional(),
  prefix: textSetting('a path such as transplice/files', /^\/?\w[\w.-]*(\/\w[\w.-]*)*\/?$/)
    .transform((prefix) => prefix.replace(/^\/|\/$/g, ''))
    .optional(),
  accessKeyId: keySetting.optional(),
  secretAccessKey: keySetting.optional(),
  sessionToken: keySetting.optional(),
}).refine(
  ({ accessKeyId, secretAccessKey, sessionToken }) =>
    accessKeyId ? secretAccessKey : !(secretAccessKey ?? sessionToken),
  { path: ['accessKeyId'], error: 'and "secretAccessKey" must be given together' },
);

export type S3Settings = z.output<typeof s3SettingsSchema>;
