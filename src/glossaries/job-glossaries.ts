import { GatewayError } from '../core/errors.js';
import { isSameLanguage } from '../core/languages.js';
import type { MarkedText } from '../core/marks.js';
import { TermMatcher } from '../core/terms.js';
import { nextAttempt, type GlossaryStore } from './glossary-store.js';
import { IndexCache } from './index-cache.js';
import { pairsFor } from './pairs.js';
import type { GlossarySummary } from './schemas.js';
import { rootsIn, type TermIndex } from './term-index.js';

type TermsByTarget = Record<string, Record<string, string>>;

/** What a job asks of the stored glossaries. */
export interface TermRequest {
  tenant: string;
  names: readonly string[];
  from: string | undefined;
  to: readonly string[];
}

/** One list of a glossary: translations for a target or, without one, terms to keep. */
interface Layer {
  index: TermIndex;
  to?: string;
}

/** The summaries of named glossaries. Refuses a name that is not stored, or a glossary for another source language. */
export async function requireGlossaries(
  store: Pick<GlossaryStore, 'summaries'>,
  { tenant, names, from }: Omit<TermRequest, 'to'>,
): Promise<GlossarySummary[]> {
  return (await store.summaries(tenant, names)).map((summary, index) => {
    const field = 'glossaries';
    if (!summary) {
      throw new GatewayError(
        'unknown_glossary',
        `There is no glossary "${names[index]}". Store it first, or correct its name.`,
        { field },
      );
    }
    const sources = [...new Set(summary.pairs.map((pair) => pair.from))];
    if (from === undefined || sources.length === 0 || sources.some((tag) => isSameLanguage(tag, from))) return summary;
    const message = `The glossary "${summary.name}" has terms for texts in ${sources.join(' and ')}, but this text is in ${from}.`;
    throw new GatewayError('invalid_request', message, { field });
  });
}

/** Gives jobs the terms of stored glossaries. */
export class JobGlossaries {
  private readonly cache: IndexCache;

  constructor(private readonly store: Pick<GlossaryStore, 'summaries' | 'terms'>) {
    this.cache = new IndexCache(store);
  }

  /** The glossaries as they are at this moment. */
  async open(request: TermRequest, attempt = 1): Promise<OpenGlossaries> {
    const summaries = await requireGlossaries(this.store, request);
    const from = request.from ?? onlySourceOf(summaries);
    const layers: Layer[] = [];
    for (const { name, pairs, kept } of summaries) {
      const wanted = request.to.flatMap((to) => pairsFor(pairs, from!, to).map((list) => ({ list, to })));
      for (const { list, to } of kept.count > 0 ? [...wanted, { list: kept, to: undefined }] : wanted) {
        const index = await this.cache.get({ tenant: request.tenant, name }, list);
        if (!index) return this.open(request, nextAttempt(attempt));
        layers.push({ index, to });
      }
    }
    return new OpenGlossaries(from, layers);
  }
}

function onlySourceOf(summaries: GlossarySummary[]): string | undefined {
  const [first, ...others] = summaries.flatMap(({ pairs }) => pairs.map(({ from }) => from));
  if (others.every((tag) => isSameLanguage(tag, first!))) return first;
  const message =
    'The glossaries have terms for more than one source language. Say which this text is in, with "from".';
  throw new GatewayError('source_language_required', message, { field: 'from' });
}

export class OpenGlossaries {
  constructor(
    /** The language of the source terms, if there are any. */
    readonly from: string | undefined,
    /** The earliest that has a term decides it. */
    private readonly layers: readonly Layer[],
  ) {}

  /** Only the terms that the segments may hold, so that a job's size does not follow the glossary's. `own` outranks them. */
  termsFor(
    segments: Iterable<MarkedText>,
    targets: readonly string[],
    own: TermsByTarget,
  ): { glossary: TermsByTarget; keep: string[] } {
    const roots = rootsIn(segments);
    const chosen = new Map(targets.map((to) => [to, new Map(Object.entries(own[to] ?? {}))]));
    const keep = new Set<string>();
    for (const { index, to } of this.layers) {
      for (const source of index.candidates(roots)) {
        if (keep.has(source)) continue;
        const lists = to === undefined ? [...chosen.values()] : [chosen.get(to)!];
        // Kept terms are kept for all targets. One that some target translates becomes its own translation in the others.
        if (to === undefined && !lists.some((terms) => terms.has(source))) keep.add(source);
        else for (const terms of lists) if (!terms.has(source)) terms.set(source, index.terms.get(source)!);
      }
    }
    keepByGlossary(keep, [...chosen.values()]);
    const filled = [...chosen].filter(([, terms]) => terms.size > 0);
    return {
      glossary: Object.fromEntries(filled.map(([to, terms]) => [to, Object.fromEntries(terms)])),
      keep: [...keep],
    };
  }
}

/** A kept `Acme` would hide the term `Acme Cloud`. As its own translation it is kept too, but the longer term wins. */
function keepByGlossary(keep: Set<string>, lists: Map<string, string>[]): void {
  if (keep.size === 0) return;
  const kept = new TermMatcher([...keep].map((term) => [term, term] as const));
  for (const source of new Set(lists.flatMap((terms) => [...terms.keys()]))) {
    for (const { value: term } of kept.find(source)) {
      if (keep.delete(term)) for (const terms of lists) terms.set(term, term);
    }
  }
}
