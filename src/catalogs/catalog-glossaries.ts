import type { CollectionRef, Entry } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { unlessGone } from '../collections/filler/batch-jobs.js';
import type { Filler } from '../collections/filler/filler.js';
import { parseLanguage } from '../core/languages.js';
import { changedTerms } from '../glossaries/changed-terms.js';
import type { Content } from '../glossaries/content.js';
import type { GlossaryUsers } from '../glossaries/glossaries.js';
import type { GlossaryRef, GlossaryStore } from '../glossaries/glossary-store.js';
import { requireGlossaries } from '../glossaries/job-glossaries.js';
import { rootsIn } from '../glossaries/term-index.js';
import { catalogKind, catalogRef, wordingsOf, type Settings } from './catalog.js';

/** Keeps a catalog's machine translations in line with its glossaries: a phrase whose terms change is translated again. */
export class CatalogGlossaries implements GlossaryUsers {
  constructor(
    private readonly store: CollectionStore,
    private readonly filler: Filler,
    private readonly glossaries: GlossaryStore,
  ) {}

  /** Refuses glossaries that the catalog's jobs could not use. */
  async check({ tenant }: CollectionRef, names: string[], sourceLocale: string): Promise<void> {
    await requireGlossaries(this.glossaries, { tenant, names, from: parseLanguage(sourceLocale, 'sourceLocale') });
  }

  /** Follows a write of the settings. */
  async settingsChanged(ref: CollectionRef, before: Settings | undefined, after: Settings): Promise<void> {
    if (!before || String(before.glossaries ?? []) === String(after.glossaries ?? [])) return;
    const read = async ({ glossaries = [] }: Settings): Promise<Content[]> => {
      const stored = await Promise.all(glossaries.map((name) => this.glossaries.read({ tenant: ref.tenant, name })));
      return stored.flatMap((glossary) => glossary?.content ?? []);
    };
    await this.refill(ref, after, await read(before), await read(after));
  }

  async usersOf(glossary: GlossaryRef): Promise<string[]> {
    return (await this.catalogsWith(glossary)).map(({ ref }) => `the catalog "${ref.name}"`);
  }

  async glossaryChanged(glossary: GlossaryRef, before: Content, after: Content): Promise<void> {
    for (const { ref, settings } of await this.catalogsWith(glossary)) {
      await this.refill(ref, settings, [before], [after]).catch(unlessGone);
    }
  }

  private async catalogsWith({ tenant, name }: GlossaryRef): Promise<{ ref: CollectionRef; settings: Settings }[]> {
    const names = await this.store.names(tenant, catalogKind.name);
    const heads = await Promise.all(names.map((each) => this.store.find<Settings>(catalogRef(tenant, each))));
    return heads.flatMap((head) => (head?.settings.glossaries?.includes(name) ? [head] : []));
  }

  private async refill(ref: CollectionRef, settings: Settings, before: Content[], after: Content[]): Promise<void> {
    for (const locale of settings.targetLocales) {
      const changed = await changedTerms(before, after, settings.sourceLocale, locale);
      if (changed.terms.size === 0) continue;
      const isTouched = ({ source }: Entry): boolean =>
        changed.candidates(rootsIn(wordingsOf(source.value))).length > 0;
      await this.filler.refill(ref, locale, isTouched);
    }
  }
}
