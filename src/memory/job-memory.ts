import type { MarkedText } from '../core/marks.js';
import type { ConfiguredProvider } from '../engines/configured-provider.js';
import { senseOf, type About } from '../pipeline/briefs/about.js';
import { styleOf } from '../pipeline/briefs/style.js';
import { checkText } from '../pipeline/checks/check-text.js';
import { pairOf } from '../pipeline/checks/pair.js';
import { profileOf } from '../pipeline/checks/profile.js';
import type { Claimed, Recall, Remembered } from '../pipeline/recall.js';
import { optionsFor, type TranslationSettings } from '../pipeline/settings.js';
import { digest } from '../redis/keys.js';
import { DOUBTFUL_LIFE_MS, isCurrent, readEntry, writeEntry, type Entry } from './entry.js';
import type { Claims, MemoryEntry, TranslationMemory } from './translation-memory.js';

type Translated = Remembered & { from: string; text: MarkedText; about?: About };

/** The translation memory as one job sees it, through one provider. With `memory: false` it is empty and stays so. */
export class JobMemory implements Recall {
  private readonly scopes = new Map<boolean | string, string>();

  constructor(
    private readonly memory: TranslationMemory,
    private readonly tenant: string,
    private readonly spec: TranslationSettings,
    private readonly provider: ConfiguredProvider,
    /** Given by a part that is about to send what the memory lacks. */
    private readonly claims?: Claims,
  ) {}

  async recall(
    from: string,
    to: string,
    texts: readonly MarkedText[],
    abouts?: readonly (About | undefined)[],
    accepts: (found: Remembered, index: number) => boolean = () => true,
  ): Promise<(Remembered | Claimed | undefined)[]> {
    const pair = pairOf(from, to, this.provider);
    const newlyDoubted: Translated[] = [];
    const read = ({ writtenAt, doubts, body }: Entry, index: number): Remembered | undefined => {
      const found: Remembered = { translation: body.slice(1), damaged: body[0] === '!' || undefined, doubts };
      if (writtenAt === undefined) {
        const text = texts[index]!;
        const finding = checkText(profileOf(text), profileOf(found.translation), pair);
        if (typeof finding === 'string') return undefined;
        found.doubts = finding;
        if (finding) newlyDoubted.push({ from, text, about: abouts?.[index], ...found });
      }
      return accepts(found, index) ? found : undefined;
    };
    const answers = await (this.provider.memoryEdition || abouts
      ? this.ask(
          '',
          texts.map((text, index) => this.preamble(`${from} ${to}`, text, to, abouts?.[index]) + text),
          read,
        )
      : this.ask(this.preamble(`${from} ${to}`, '', to), texts, read));
    // Their one day starts now. A Redis that is too full for this must not fail the job.
    if (newlyDoubted.length > 0) await this.remember(to, newlyDoubted).catch(() => undefined);
    return answers;
  }

  remember(to: string, entries: readonly Translated[], time = Date.now()): Promise<void> {
    return this.tell(
      entries.map(({ from, text, about, translation, damaged, doubts }) => ({
        question: this.preamble(`${from} ${to}`, text, to, about) + text,
        answer: writeEntry(time, (damaged ? '!' : '=') + translation, doubts),
        lapsesAt: doubts && time + DOUBTFUL_LIFE_MS,
      })),
    );
  }

  /** Replaces entries with ones that have lapsed. */
  forget(to: string, entries: readonly Pick<Translated, 'from' | 'text' | 'about'>[]): Promise<void> {
    return this.remember(
      to,
      entries.map((entry) => ({ ...entry, translation: '', doubts: ['misplaced'] })),
      0,
    );
  }

  recallLanguages(groups: readonly (readonly MarkedText[])[]): Promise<(string | Claimed | undefined)[]> {
    return this.ask(this.preamble('language'), this.spec.memory ? groups.map(digestOf) : [], ({ body }) => body);
  }

  rememberLanguages(groups: readonly { texts: readonly MarkedText[]; language: string }[]): Promise<void> {
    return this.tell(
      groups.map(({ texts, language }) => ({
        question: this.preamble('language') + digestOf(texts),
        answer: writeEntry(Date.now(), language),
      })),
    );
  }

  private ask<Answer>(
    preamble: string,
    texts: readonly string[],
    read: (entry: Entry, index: number) => Answer | undefined,
  ): Promise<(Answer | Claimed | undefined)[]> {
    if (!this.spec.memory) return Promise.resolve([]);
    const readCurrent = (answer: string, index: number): Answer | undefined => {
      const entry = readEntry(answer);
      return isCurrent(entry, this.spec.refreshedAt) ? read(entry, index) : undefined;
    };
    return this.memory.recall(this.tenant, preamble, texts, readCurrent, this.claims);
  }

  private async tell(entries: readonly MemoryEntry[]): Promise<void> {
    if (this.spec.memory) await this.memory.remember(this.tenant, entries, this.claims);
  }

  private preamble(subject: string, text: MarkedText = '', to = '', about?: About): string {
    const { provider, scopes } = this;
    const edition = provider.memoryEdition?.(text, to) ?? provider.markup;
    if (senseOf(about) !== undefined) return `${this.scopeOf(edition, to, about)} ${subject}\n`;
    const key = provider.takesBrief ? `${edition} ${to}` : edition;
    if (!scopes.has(key)) scopes.set(key, this.scopeOf(edition, to));
    return `${scopes.get(key)} ${subject}\n`;
  }

  /** Without a style, note or terms this is what it was in 0.1.0. An engine's terms are marks, and no part of it. */
  private scopeOf(edition: boolean | string, to: string, about?: About): string {
    const { provider, spec } = this;
    // A note says what a job's context would, and 0.1.0 sent a catalog's notes as that.
    const isContext = spec.options.context === undefined && provider.options.includes('context');
    const options = optionsFor(
      provider,
      isContext ? { ...spec, options: { ...spec.options, context: about?.note } } : spec,
    );
    const style = provider.takesBrief && to ? styleOf(spec.styles, to) : undefined;
    const sense = senseOf(isContext && about ? { ...about, note: undefined } : about);
    const brief = style === undefined && sense === undefined ? [] : [style, sense];
    return digest(JSON.stringify([provider.identity, edition, options, ...brief]));
  }
}

function digestOf(texts: readonly MarkedText[]): string {
  return `\n${digest(texts.join('\n'))}`;
}
