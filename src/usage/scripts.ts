import { scriptsIn } from '../redis/script.js';

// The rest of lua/ is included by the scripts of jobs, so that counting costs them no call of their own.
const load = scriptsIn(new URL('./lua/', import.meta.url));

export const READ_STANDING = load<string>('read-standing');
export const TRY_RESERVATION = load<string | null>('try-reservation');
export const ERASE_LABEL = load<null>('erase-label');
