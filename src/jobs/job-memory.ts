import type { ConfiguredProvider } from '../../providers/configured-provider.js';
import { proseOf, type MarkedText } from '../core/marks.js';
import { digest } from '../redis/keys.js';
import type { JobSpec } from './job-spec.js';
import type { Memory, MemoryEntry } from './memory.js';
import { optionsFor } from './provider-options.js';

export interface Remembered {
  translation: MarkedText;
  /** It took a safer form to get it, and whoever is given it is told so again. */
  damaged?: boolean;
}

// A short label such as "Gift" reads the same in several languages.
const MIN_TELLING_LENGTH = 24;
const SAMPLES_PER_ITEM = 16;

/** The translation memory as one job sees it, through one provider. With `memory: false` it is empty and stays so. */
export class JobMemory {
  private readonly scope: string;

  constructor(
    private readonly memory: Memory,
    private readonly tenant: string,
    private readonly spec: JobSpec,
    provider: ConfiguredProvider,
  ) {
    // A glossary is not part of this: its terms are marks by the time a text is looked up.
    this.scope = digest(JSON.stringify([provider.identity, provider.markup, optionsFor(provider, spec)]));
  }

  async recall(from: string, to: string, texts: readonly MarkedText[]): Promise<(Remembered | undefined)[]> {
    const answers = await this.ask(this.preamble(`${from} ${to}`), texts);
    return answers.map((answer) =>
      answer === undefined ? undefined : { translation: answer.slice(1), damaged: answer[0] === '!' || undefined },
    );
  }

  remember(to: string, entries: readonly ({ from: string; text: MarkedText } & Remembered)[]): Promise<void> {
    return this.tell(
      entries.map(({ from, text, translation, damaged }) => ({
        question: this.preamble(`${from} ${to}`) + text,
        answer: (damaged ? '!' : '=') + translation,
      })),
    );
  }

  /** The language that was detected before for each item, or for an item that had most of its prose. */
  async recallLanguages(items: readonly (readonly MarkedText[])[]): Promise<(string | undefined)[]> {
    const samples = items.map(samplesOf);
    const answers = await this.ask(this.preamble('language'), samples.flat());
    let position = 0;
    return samples.map((own) => {
      const [whole, ...languages] = answers.slice(position, (position += own.length));
      const weights = own.slice(1).map((sample) => sample.length);
      const weightOf = (language: string): number =>
        weights.reduce((sum, weight, index) => sum + (languages[index] === language ? weight : -weight), 0);
      return whole ?? languages.find((language) => language !== undefined && weightOf(language) > 0);
    });
  }

  rememberLanguages(items: readonly { segments: readonly MarkedText[]; language: string }[]): Promise<void> {
    return this.tell(
      items.flatMap(({ segments, language }) =>
        samplesOf(segments).map((sample) => ({ question: this.preamble('language') + sample, answer: language })),
      ),
    );
  }

  private ask(preamble: string, texts: readonly string[]): Promise<(string | undefined)[]> {
    return this.spec.memory ? this.memory.recall(this.tenant, preamble, texts) : Promise.resolve([]);
  }

  private async tell(entries: readonly MemoryEntry[]): Promise<void> {
    if (this.spec.memory) await this.memory.remember(this.tenant, entries);
  }

  private preamble(subject: string): string {
    return `${this.scope} ${subject}\n`;
  }
}

/** The whole item, then its longest segments if it has several. */
function samplesOf(segments: readonly MarkedText[]): string[] {
  const whole = `\n${digest(segments.join('\n'))}`;
  if (segments.length < 2) return [whole];
  const longest = segments
    .filter((segment) => segment.length >= MIN_TELLING_LENGTH)
    .sort((one, other) => other.length - one.length)
    .slice(0, SAMPLES_PER_ITEM);
  return [whole, ...longest.map(proseOf).filter((prose) => prose.length >= MIN_TELLING_LENGTH)];
}
