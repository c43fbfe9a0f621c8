/** The wait that a `Retry-After` header asks for, which is seconds or a date. Undefined if it is neither. */
export function parseRetryAfterMs(header: string | null | undefined): number | undefined {
  const value = header?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Math.ceil(Number(value) * 1000);
  // Date.parse alone would find a date in "-1" or "soon 5".
  if (!/\d\d:\d\d/.test(value)) return undefined;
  const waitMs = Date.parse(value) - Date.now();
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}
