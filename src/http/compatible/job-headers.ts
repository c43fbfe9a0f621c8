import type { Response } from 'express';
import type { JobRecord } from '../../jobs/index.js';

/** The vendors' replies have no place for warnings, and their clients ignore headers that they do not know. */
export function setJobHeaders(response: Response, { id, completion }: JobRecord): void {
  response.setHeader('Transplice-Job', id);
  if (completion) response.setHeader('Transplice-Warnings', completion.warnings.length);
}
