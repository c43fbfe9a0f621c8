import type { ByteSource } from '../../core/byte-source.js';
import type { DocumentOptions } from '../../formats/document.js';
import type { FormatId } from '../../formats/registry.js';
import type { TranslationSettings } from '../../pipeline/settings.js';
import type { TraceContext } from '../../runtime/tracing/tracer.js';
import type { ItemFormats, ItemNote } from './request.js';

export interface JobRef {
  tenant: string;
  id: string;
}

/** What a job was asked to do, checked and with every default filled in. It never changes, and every part reads it. */
export interface JobSpec extends TranslationSettings {
  to: string[];
  format: FormatId;
  filename?: string;
  /** What the name lacks, where only the media type said that the file is a template or has macros. */
  extension?: string;
  /** Whether `text` was an array. */
  array: boolean;
  /** Whether `text` was a record or an array of them, which is one item in JSON. */
  record?: true;
  /** For each target, its provider and then that one's fallbacks. Absent if that is `providers` for them all. */
  routes?: Record<string, string[]>;
  /** The stored glossaries that its terms were taken from, and the language of those terms. */
  glossaries?: { names: string[]; from?: string };
  /** The targets whose first provider takes a brief. Only their pieces come with what is known about them. */
  briefed?: string[];
  /** Whether the request had `notes`, used or not. */
  hasNotes?: true;
  maxCharacters?: number;
  label?: string;
  /** Of the API key that submitted it. */
  keyName?: string;
  /** The span of its intake, if tracing was on. */
  trace?: TraceContext;
  metadata: Record<string, unknown>;
  webhookUrl?: string;
  deadlineMs: number;
  retentionMs: number;
  sourceCharacters: number;
  /** See `estimateWork`. */
  work: number;
}

/** The provider of one target, then its fallbacks. */
export function providersFor({ routes, providers }: Pick<JobSpec, 'routes' | 'providers'>, to: string): string[] {
  return routes?.[to] ?? providers;
}

export function providersByTarget(spec: JobSpec): Record<string, string> {
  return Object.fromEntries(spec.to.map((to) => [to, providersFor(spec, to)[0]!]));
}

/** The job's text and how to read it: needed to plan and to assemble, but not to send a part. */
export interface JobSource {
  items: string[];
  /** For a binary format, whose job has no `items`. It is item 0. */
  file?: ByteSource;
  reading: DocumentOptions;
  itemFormats?: ItemFormats;
  /** One for each item. Kept only if some target is briefed. */
  notes?: ItemNote[];
  /** By target language. */
  glossary: Record<string, Record<string, string>>;
}

export interface JobSettings {
  retentionSeconds: number;
  deadlineSeconds: number;
  /** The wait before a part's first retry. It doubles for each of the next two. */
  retryDelayMs: number;
  /** Unfinished jobs for each tenant. */
  maxBacklog: number;
}
