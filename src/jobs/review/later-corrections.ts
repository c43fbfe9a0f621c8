import type { JobCorrections } from '../../corrections/job-corrections.js';
import { idOf } from '../../corrections/stored-correction.js';
import { overlay } from '../../pipeline/partly-corrected.js';
import { AppliedCorrections } from '../model/applied-corrections.js';
import type { JobSegment } from '../model/segment.js';
import type { JobSpec } from '../model/spec.js';

export type Correctable = Pick<JobSegment, 'from' | 'source' | 'target'> & Partial<JobSegment>;

/** Brings a job's segments up to the corrections that are stored now. Nothing is sent for it. */
export async function applyLaterCorrections(
  segments: readonly Correctable[],
  corrections: JobCorrections,
  spec: JobSpec,
  to: string,
): Promise<void> {
  const sources = segments.map(({ source }) => source);
  const applied = AppliedCorrections.of(await corrections.find(sources, spec, to));
  for (const segment of segments) {
    const { source, target } = segment;
    const corrected = applied.for(source, segment.from ?? undefined);
    if (!corrected) continue;
    if ('translation' in corrected) {
      const from = segment.from ?? corrected.from;
      const isItsOwn = corrected.correction?.id === idOf({ from, to }, source);
      const correction = isItsOwn ? corrected.correction : undefined;
      const whole = { from, target: corrected.translation, origin: 'person', warnings: [], correction };
      Object.assign(segment, whole, { partlyCorrected: undefined });
    } else if (target !== null && !corrected.translations.every((text) => text === null || target.includes(text))) {
      const overlaid = overlay(corrected, target, to);
      if (overlaid !== undefined) Object.assign(segment, { target: overlaid, partlyCorrected: true });
    }
  }
}
