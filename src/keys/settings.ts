import * as z from 'zod';

export const SCOPES = ['full', 'submit'] as const;
/** `submit` is for an app: it makes jobs and reads, and changes nothing else. */
export type Scope = (typeof SCOPES)[number];

export const scopeSetting = z.enum(SCOPES, { error: 'must be "full" or "submit"' });

const error = 'must be a date such as 2027-06-30, or a time with its zone such as 2027-06-30T12:00:00Z';
const withoutSeconds = z.iso.datetime({ offset: true, precision: -1 });

/** Gives a time in UTC. One without a zone is refused, since each machine would read it by its own clock. */
export const expirySetting = z
  .preprocess(
    (value) => (value instanceof Date ? value.toISOString() : String(value).trim().replace(' ', 'T')),
    z.union([z.iso.date({ error }), z.iso.datetime({ offset: true, error }), withoutSeconds], { error }),
  )
  .transform((time) => new Date(time).toISOString());
