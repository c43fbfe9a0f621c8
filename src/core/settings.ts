import * as z from 'zod';

// Each message completes a sentence that begins with the setting's name. None quotes the value, which may be a key.

export function textSetting(accepts: string, pattern = /./): z.ZodType<string> {
  const error = `must be ${accepts}`;
  return z.preprocess(
    (value) => (typeof value === 'number' ? String(value) : value),
    z.string({ error }).trim().regex(pattern, { error }),
  );
}

export const keySetting = textSetting('a key, without spaces or accented letters', /^[\x21-\x7e]+$/);

export const currencySetting = textSetting('three capital letters, such as USD or EUR', /^[A-Z]{3}$/);

/** A value that came from `${VAR}` is a string. */
function numberSetting(accepts: string, isValid: (value: number) => boolean): z.ZodType<number> {
  const error = `must be ${accepts}`;
  return z.preprocess(
    (value) => (typeof value === 'string' && value.trim() !== '' ? Number(value) : value),
    z.number({ error }).refine(isValid, { error }),
  );
}

export const countSetting = numberSetting(
  'a whole number above 0',
  (value) => Number.isSafeInteger(value) && value > 0,
);
export const rateSetting = numberSetting('a number above 0', (value) => value > 0);
export const amountSetting = numberSetting('a number, 0 or more', (value) => value >= 0);
export const secondsSetting = numberSetting(
  'a number of seconds above 0, up to 3600',
  (value) => value > 0 && value <= 3600,
);

export const switchSetting = z.union([z.boolean(), z.stringbool()], { error: 'must be true or false' });

/** A base URL. What `ownPath` matches at its end is dropped, because the provider adds that itself. */
export function urlSetting(ownPath?: RegExp): z.ZodType<string> {
  return textSetting(
    'an http or https URL, with no user name, password or query',
    /^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/i,
  )
    .refine((url) => URL.canParse(url), { error: 'must be a valid URL', abort: true })
    .transform((url) => new URL(url).href.replace(/\/+$/, ''))
    .transform((url) => (ownPath ? url.replace(ownPath, '') : url));
}

/** A mapping that refuses unknown keys and says which it takes. */
export function strictSettings<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? known : `must be a mapping with any of: ${known}`),
  });
}
