import { createHash, randomUUID } from 'node:crypto';
import { charactersIn } from '../../pipeline/packing/request-maker.js';
import { addRequest, type Amounts } from '../../usage/amounts.js';
import type { JobSpec } from '../model/spec.js';
import type { TargetDivision } from './plan-job.js';
import type { SpecifiedJob } from './specify-job.js';

/** Whether two jobs that differ in a setting may send different text. The type makes each new setting take a side. */
const AFFECTS_WORK: Record<keyof JobSpec, boolean> = {
  from: true,
  to: true,
  providers: true,
  routes: true,
  glossaryProvider: true,
  glossaries: true,
  options: true,
  styles: true,
  briefed: true,
  hasNotes: true,
  memory: true,
  refreshedAt: true,
  format: true,
  array: true,
  record: true,
  sourceCharacters: true,
  work: true,
  label: false,
  metadata: false,
  webhookUrl: false,
  filename: false,
  extension: false,
  keyName: false,
  trace: false,
  maxCharacters: false,
  deadlineMs: false,
  retentionMs: false,
};

/** What a job asks of its tenant's budget. `shortfallOfJob` in usage/lua/budget.lua reads its JSON. */
export class Reservation {
  /** Those that need not be sent. */
  freeCharacters = 0;
  private readonly madeAt = performance.now();
  private readonly amounts: Amounts = {};
  private readonly name: string;

  /** To be made before the memory is asked. */
  constructor(
    job: SpecifiedJob,
    private readonly limits: Amounts,
  ) {
    this.name = job.spec.memory === true ? nameOfWork(job) : randomUUID();
  }

  add({ parts, memoryCharacters, correctionCharacters }: Omit<TargetDivision, 'provider'>): void {
    this.freeCharacters += memoryCharacters + correctionCharacters;
    for (const { maker, packed } of parts) {
      const request = maker.request(packed);
      addRequest(this.amounts, maker.provider, request, charactersIn(request));
    }
  }

  toJSON(): object {
    const { name, limits, amounts } = this;
    return { name, limits, amounts, ageMs: Math.ceil(performance.now() - this.madeAt) };
  }
}

/** Equal for jobs that the memory lets pay once between them. */
function nameOfWork({ spec, source, items }: SpecifiedJob): string {
  const settings = Object.entries(spec).filter(([name]) => AFFECTS_WORK[name as keyof JobSpec]);
  const hash = createHash('sha256').update(JSON.stringify([settings, source.reading, source.glossary, source.notes]));
  for (const { segments } of items.documents.values()) for (const segment of segments) hash.update(`${segment}\0`);
  return hash.digest('base64url').slice(0, 22);
}
