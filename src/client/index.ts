export type { ImportResult } from '../catalogs/files/schemas.js';
export type {
  CatalogStatus,
  CatalogSummary,
  Changes,
  ListedPhrase,
  MessageInput,
  PhraseFilter,
  PhraseHistory,
  PhraseInput,
  PhraseList,
  PhraseLookup,
  PhraseView,
  SettingsInput,
} from '../catalogs/schemas.js';
export type { ErrorCode } from '../core/errors.js';
export type {
  Correction,
  CorrectionImport,
  CorrectionInput,
  CorrectionList,
  CorrectionRevision,
} from '../corrections/correction.js';
export type {
  CellPage,
  Dataset,
  DatasetExport,
  DatasetProgress,
  DatasetTranslateAnswer,
  DatasetTranslateRequest,
  DatasetVersions,
  ImportReport,
  RowPage,
} from '../datasets/dataset.js';
export type { Glossary, GlossaryInput, GlossarySummary } from '../glossaries/schemas.js';
export type { JobOptions, JobRequest } from '../jobs/model/request.js';
export type {
  FormatList,
  Job,
  JobError,
  JobList,
  JobStatus,
  JobWarning,
  Plan,
  PlannedPart,
  ProviderList,
} from '../jobs/model/job.js';
export type { KeySummary } from '../keys/schemas.js';
export type { JobSegment, SegmentList } from '../jobs/model/segment.js';
export type { Budget, UsageFigures, UsageQuery, UsageReport, UsageRow } from '../usage/schemas.js';
export type { FileProblem } from '../locale-files/problems.js';
export type { Catalog, CatalogWaitOptions, FileToImport, PhraseWriteOptions } from './catalogs/catalog.js';
export { LocalCopy, type LocalCopyOptions } from './catalogs/local-copy.js';
export type { SnapshotStorage } from './catalogs/snapshot-file.js';
export { TranspliceClient, type CompletedJob } from './client.js';
export type {
  CorrectionFilter,
  CorrectionImportOptions,
  CorrectionLanguages,
  CorrectionRemoval,
  Corrections,
} from './corrections.js';
export type { DatasetImportOptions, Datasets, PackageFiles } from './datasets.js';
export { ApiError, ConnectionError, JobFailedError, TranspliceError, WebhookError, type Problem } from './errors.js';
export type { Glossaries, GlossaryFileOptions, GlossaryWriteOptions } from './glossaries.js';
export type {
  CreateOptions,
  JobFilter,
  Jobs,
  ReadOptions,
  SegmentFilter,
  TranslateOptions,
  WaitOptions,
} from './jobs.js';
export type { DocumentRequest, RecordRequest, Format, Submission } from './submission.js';
export type { CallOptions, ClientOptions } from './transport.js';
export type { Usage } from './usage.js';
export {
  verifyWebhook,
  type BudgetEvent,
  type JobEvent,
  type VerifyOptions,
  type WebhookEvent,
  type WebhookHeaders,
} from './webhooks.js';
