import { type MarkedText } from '../core/marks.js';
import type { ConfiguredProvider } from '../engines/configured-provider.js';
import type { Claimed, Recall, Remembered } from '../pipeline/recall.js';
import { optionsFor, type TranslationSettings } from '../pipeline/settings.js';
import { digest } from '../redis/keys.js';
import type { Claims, MemoryEntry, TranslationMemory } from './translation-memory.js';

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

  async recall(from: string, to: string, texts: readonly MarkedText[]): Promise<(Remembered | Claimed | undefined)[]> {
    const answers = await (this.provider.memoryEdition
      ? this.ask(
          '',
          texts.map((text) => this.preamble(`${from} ${to}`, text, to) + text),
        )
      : this.ask(this.preamble(`${from} ${to}`), texts));
    return answers.map((answer) =>
      typeof answer === 'string' ? { translation: answer.slice(1), damaged: answer[0] === '!' || undefined } : answer,
    );
  }

  remember(to: string, entries: readonly ({ from: string; text: MarkedText } & Remembered)[]): Promise<void> {
    return this.tell(
      entries.map(({ from, text, translation, damaged }) => ({
        question: this.preamble(`${from} ${to}`, text, to) + text,
        answer: (damaged ? '!' : '=') + translation,
      })),
    );
  }

  recallLanguages(groups: readonly (readonly MarkedText[])[]): Promise<(string | Claimed | undefined)[]> {
    return this.ask(this.preamble('language'), this.spec.memory ? groups.map(digestOf) : []);
  }

  rememberLanguages(groups: readonly { texts: readonly MarkedText[]; language: string }[]): Promise<void> {
    const preamble = this.preamble('language');
    return this.tell(groups.map(({ texts, language }) => ({ question: preamble + digestOf(texts), answer: language })));
  }

  private ask(preamble: string, texts: readonly string[]): Promise<(string | Claimed | undefined)[]> {
    return this.spec.memory ? this.memory.recall(this.tenant, preamble, texts, this.claims) : Promise.resolve([]);
  }

  private async tell(entries: readonly MemoryEntry[]): Promise<void> {
    if (this.spec.memory) await this.memory.remember(this.tenant, entries);
  }

  private preamble(subject: string, text: MarkedText = '', to = ''): string {
    const { provider, scopes } = this;
    const edition = provider.memoryEdition?.(text, to) ?? provider.markup;
    // A glossary is not part of this: its terms are marks by the time a text is looked up.
    if (!scopes.has(edition))
      scopes.set(edition, digest(JSON.stringify([provider.identity, edition, optionsFor(provider, this.spec)])));
    return `${scopes.get(edition)} ${subject}\n`;
  }
}

function digestOf(texts: readonly MarkedText[]): string {
  return `\n${digest(texts.join('\n'))}`;
}
