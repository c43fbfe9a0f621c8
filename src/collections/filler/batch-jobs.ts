import { GatewayError } from '../../core/errors.js';
import type { JobRecord, Jobs } from '../../jobs/index.js';
import type { CollectionRef } from '../cell.js';
import type { TranslationOptions } from '../changeset.js';
import type { CollectionStore, Written } from '../collection-store.js';
import type { Answer, Translated } from './batch.js';
import type { FillError } from './kind.js';

/** What an ended job came to. */
export async function outcomeOf(jobs: Jobs, tenant: string, record: JobRecord): Promise<Answer[] | FillError> {
  if (record.status === 'completed') {
    const { doubts } = record.completion!;
    const withDoubts = (texts: string[]): Answer[] => texts.map((text, item) => ({ text, doubts: doubts?.[item] }));
    return jobs.translations(tenant, record, record.spec.to[0]!).then(withDoubts, (error: unknown) => {
      if (!(error instanceof GatewayError && error.code === 'file_missing')) throw error;
      return { code: error.code, message: error.message };
    });
  }
  const { code, message } = record.toJob().error ?? { code: 'cancelled', message: 'The job was cancelled.' };
  return { code, message };
}

/** The store drops each text whose source has changed meanwhile, or whose cell a person has written. */
export function writeTranslations(
  store: CollectionStore,
  ref: CollectionRef,
  locale: string,
  translated: readonly Translated[],
  { onlyIfNeeded }: Pick<TranslationOptions, 'onlyIfNeeded'>,
): Promise<Written<void>> {
  return store.write(
    ref,
    (changeset) => {
      for (const { entry, value, doubts } of translated) {
        const { unit, field, source } = entry;
        changeset.setTranslation({ unit, field, locale }, value, {
          origin: 'machine',
          doubts,
          ifSourceHash: source.sourceHash,
          onlyIfNeeded,
        });
      }
    },
    { note: 'fill' },
  );
}

/** For `catch`: a job or a collection that has gone gives undefined. */
export function unlessGone(error: unknown): undefined {
  if (error instanceof GatewayError && error.code === 'not_found') return undefined;
  throw error;
}
