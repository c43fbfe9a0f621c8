import { isDeepStrictEqual } from 'node:util';
import { GatewayError } from '../core/errors.js';
import { GLOSSARY_NAME } from '../core/glossary-names.js';
import { quoted } from '../core/quoted.js';
import { type Content } from './content.js';
import type { GlossaryRef, GlossaryStore, StoredGlossary } from './glossary-store.js';
import type { GlossarySummary } from './schemas.js';

/** What goes on using a glossary by its name, as catalogs do. A job has its own copy of the terms. */
export interface GlossaryUsers {
  /** Words for each, such as `the catalog "app"`. */
  usersOf(ref: GlossaryRef): Promise<string[]>;
  /** Runs `write`, and sees that they follow the change even if this process dies before they have. */
  followChange<Result>(
    ref: GlossaryRef,
    before: Content,
    after: Content,
    write: () => Promise<Result>,
  ): Promise<Result>;
}

/** The revision that a caller has seen, or null if they know of no such glossary. Undefined asks for no check. */
export type Seen = string | null | undefined;

/** Everything that a caller can do with stored glossaries. */
export class Glossaries {
  constructor(
    private readonly store: GlossaryStore,
    private readonly users: GlossaryUsers,
  ) {}

  list(tenant: string): Promise<GlossarySummary[]> {
    return this.store.list(tenant);
  }

  async summary(ref: GlossaryRef): Promise<GlossarySummary> {
    const [summary] = await this.store.summaries(ref.tenant, [ref.name]);
    return summary ?? noSuchGlossary(ref);
  }

  async get(ref: GlossaryRef): Promise<StoredGlossary> {
    return (await this.store.read(ref)) ?? noSuchGlossary(ref);
  }

  /** Makes the glossary, or replaces all of its terms. */
  async put(ref: GlossaryRef, content: Content, seen?: Seen): Promise<GlossarySummary> {
    if (!GLOSSARY_NAME.test(ref.name)) {
      const message = 'A glossary\'s name is up to 64 letters, digits, ".", "-" and "_".';
      throw new GatewayError('invalid_request', message, { field: 'name' });
    }
    return this.write(ref, (earlier) => {
      const next = { ...content, title: content.title ?? earlier?.content.title };
      // A request that is sent again, because its answer was lost, finds its own work.
      if (!isSeen(earlier?.summary, seen) && !isDeepStrictEqual(earlier?.content, next))
        checkSeen(ref, earlier?.summary, seen);
      return next;
    });
  }

  /** `change` is called again if someone else writes meanwhile. */
  update(ref: GlossaryRef, change: (content: Content) => Content): Promise<GlossarySummary> {
    return this.write(ref, (earlier) => change((earlier ?? noSuchGlossary(ref)).content));
  }

  async delete(ref: GlossaryRef, seen?: Seen): Promise<void> {
    const summary = await this.summary(ref);
    checkSeen(ref, summary, seen);
    const users = await this.users.usersOf(ref);
    if (users.length > 0) {
      const message = `The glossary is used by ${users.slice(0, 10).join(' and ')}. Take it out of "glossaries" there first.`;
      throw new GatewayError('glossary_conflict', message);
    }
    if (!(await this.store.delete(ref, summary))) await this.delete(ref, seen);
  }

  private async write(ref: GlossaryRef, next: (earlier?: StoredGlossary) => Content): Promise<GlossarySummary> {
    const earlier = await this.store.read(ref);
    const content = next(earlier);
    const write = (): Promise<GlossarySummary | undefined> => this.store.write(ref, content, earlier?.summary);
    const summary = await (earlier ? this.users.followChange(ref, earlier.content, content, write) : write());
    return summary ?? this.write(ref, next);
  }
}

function noSuchGlossary({ name }: GlossaryRef): never {
  throw new GatewayError('not_found', `There is no glossary ${quoted(name)}.`);
}

function isSeen(present: GlossarySummary | undefined, seen: Seen): boolean {
  return seen === undefined || seen === (present?.revision ?? null);
}

function checkSeen({ name }: GlossaryRef, present: GlossarySummary | undefined, seen: Seen): void {
  if (isSeen(present, seen)) return;
  const fact = seen === null ? 'exists already' : `has been ${present ? 'changed' : 'deleted'} since you read it`;
  throw new GatewayError('glossary_changed', `The glossary "${name}" ${fact}. Nothing was written.`);
}
