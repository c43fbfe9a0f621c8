import type { CollectionRef } from '../collections/cell.js';
import type { CollectionStore } from '../collections/collection-store.js';
import { changedTerms } from '../glossaries/changed-terms.js';
import type { Content } from '../glossaries/content.js';
import type { GlossaryUsers } from '../glossaries/glossaries.js';
import type { GlossaryRef, GlossaryStore } from '../glossaries/glossary-store.js';
import { requireGlossaries } from '../glossaries/job-glossaries.js';
import { catalogKind, catalogRef, type Settings } from './catalog.js';
import type { Refill, Refills } from './refills.js';

interface Catalog {
  ref: CollectionRef;
  settings: Settings;
}

/** Keeps a catalog's machine translations in line with its glossaries: a phrase whose terms change is translated again. */
export class CatalogGlossaries implements GlossaryUsers {
  constructor(
    private readonly store: CollectionStore,
    readonly refills: Refills,
    private readonly glossaries: GlossaryStore,
  ) {}

  /** Comes before a write of the settings. Refuses glossaries that the catalog's jobs could not use. */
  async prepareSettings(ref: CollectionRef, before: Settings | undefined, settings: Settings): Promise<Refill[]> {
    const { tenant } = ref;
    const [old, names] = [before?.glossaries ?? [], settings.glossaries ?? []];
    if (String(old) === String(names) && before?.sourceLocale === settings.sourceLocale) return [];
    await requireGlossaries(this.glossaries, { tenant, names, from: settings.sourceLocale });
    if (!before) return [];
    const read = async (list: string[]): Promise<Content[]> => {
      const stored = await Promise.all(list.map((name) => this.glossaries.read({ tenant, name })));
      return stored.flatMap((glossary) => glossary?.content ?? []);
    };
    return this.record([{ ref, settings }], await read(old), await read(names));
  }

  async usersOf(glossary: GlossaryRef): Promise<string[]> {
    return (await this.catalogsWith(glossary)).map(({ ref }) => `the catalog "${ref.name}"`);
  }

  async followChange<Result>(
    glossary: GlossaryRef,
    before: Content,
    after: Content,
    write: () => Promise<Result>,
  ): Promise<Result> {
    const known = await this.catalogsWith(glossary);
    const refills = await this.record(known, [before], [after]);
    const result = await write();
    // A catalog that took the glossary meanwhile may have been given the old terms.
    const late = (await this.catalogsWith(glossary)).filter(
      ({ ref }) => !known.some((each) => each.ref.name === ref.name),
    );
    await this.refills.run([...refills, ...(await this.record(late, [before], [after]))]);
    return result;
  }

  private async catalogsWith({ tenant, name }: GlossaryRef): Promise<Catalog[]> {
    const names = await this.store.names(tenant, catalogKind.name);
    const heads = await Promise.all(names.map((each) => this.store.find<Settings>(catalogRef(tenant, each))));
    return heads.flatMap((head) => (head?.settings.glossaries?.includes(name) ? [head] : []));
  }

  private async record(catalogs: Catalog[], before: Content[], after: Content[]): Promise<Refill[]> {
    const refills: Refill[] = [];
    for (const { ref, settings } of catalogs) {
      for (const locale of settings.targetLocales) {
        const terms = await changedTerms(before, after, settings.sourceLocale, locale);
        if (terms.length > 0) refills.push(await this.refills.record(ref, locale, terms));
      }
    }
    return refills;
  }
}
