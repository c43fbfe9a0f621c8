// All that other folders may use of jobs. It loads no queue code, which only app/ and thread.ts put together.
export type { Submission } from './intake/intake.js';
export { bytesOfSubmission, isBinaryFile, MAX_ITEMS, type SubmissionContent } from './intake/read-submission.js';
export { digestOf, sizeOfUpload, type Receive, type Upload, type Uploads } from './intake/uploads.js';
export type { Jobs } from './jobs.js';
export * from './model/job.js';
export type { JobRecord } from './model/record.js';
export * from './model/request.js';
export * from './model/segment.js';
export type { JobRef } from './model/spec.js';
export type { RequestDeduplication } from './request-deduplication.js';
export { textOf, type JobResult } from './state/job-results.js';
export { isJobId } from './state/keys.js';

// For migrations, which write what jobs store.
export type { StoredBlob, StoredResult } from './model/record.js';
export type { JobSpec } from './model/spec.js';
export { atLeastHeavy } from './model/work-estimate.js';
export { unmeasuredTicket } from './scheduling/ticket.js';
export { expand, expandJson } from './state/compression.js';
export { jobKey, jobOfName } from './state/keys.js';
