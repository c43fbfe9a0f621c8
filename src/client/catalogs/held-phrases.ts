import type { Changes } from '../../catalogs/schemas.js';
import { canonicalLanguage, parseLanguage } from '../../core/languages.js';
import { firstMessage, readBundle, type Bundle, type CatalogShape } from '../../messages/bundle.js';
import { fallbackChain } from '../../messages/fallback.js';
import type { FindMessage } from '../../messages/format.js';
import { PLURAL_CATEGORIES, type Message, type Phrase, type Syntax } from '../../messages/message.js';

const MAX_CHAINS = 1000;

/** A catalog's phrases as a client holds them. */
export class HeldPhrases {
  readonly phrases = new Map<string, Phrase>();
  version = 0;
  cursor: string | undefined;
  private readonly chains = new Map<string, string[]>();

  constructor(readonly catalog: CatalogShape) {}

  /** The first bundle is the one that the others fall back to. */
  static ofBundles(bundles: Record<string, Bundle>, syntax: Syntax): HeldPhrases | undefined {
    const entries = Object.entries(bundles).map(
      ([locale, bundle]) => [parseLanguage(locale, 'bundles'), bundle] as const,
    );
    const [sourceLocale, ...targetLocales] = entries.map(([locale]) => locale);
    if (sourceLocale === undefined) return undefined;
    const held = new HeldPhrases({ sourceLocale, targetLocales, syntax });
    for (const [locale, bundle] of entries) {
      for (const [id, message] of readBundle(Object.entries(bundle), locale)) {
        held.phrases.set(id, { id, messages: { ...held.phrases.get(id)?.messages, [locale]: message } });
      }
    }
    return held;
  }

  static of(everything: Changes): HeldPhrases {
    return new HeldPhrases(everything.catalog).apply(everything);
  }

  apply({ version, cursor, phrases, deleted }: Changes): this {
    for (const phrase of phrases) this.phrases.set(phrase.id, phrase);
    for (const id of deleted) this.phrases.delete(id);
    return Object.assign(this, { version, cursor });
  }

  /** A reader's locale may come from a header, so one that is no language gets the source. */
  finder(locale = this.catalog.sourceLocale): FindMessage {
    if (!this.chains.has(locale)) {
      if (this.chains.size >= MAX_CHAINS) this.chains.clear();
      this.chains.set(locale, fallbackChain(canonicalLanguage(locale) ?? this.catalog.sourceLocale, this.catalog));
    }
    const chain = this.chains.get(locale)!;
    return (id) => firstMessage<Message>(this.phrases.get(id)?.messages ?? {}, chain) ?? this.looseForms(id, chain);
  }

  /** A plural whose forms were added as phrases of their own, which i18next reads from a bundle like any other. */
  private looseForms(id: string, chain: string[]): ReturnType<FindMessage> {
    const [locale] = firstMessage(this.phrases.get(`${id}_other`)?.messages ?? {}, chain) ?? [];
    if (locale === undefined) return undefined;
    const forms = PLURAL_CATEGORIES.map(
      (key) => [key, this.phrases.get(`${id}_${key}`)?.messages[locale]?.text] as const,
    );
    return forms.at(-1)![1] === undefined ? undefined : [locale, { forms: Object.fromEntries(forms) }];
  }

  toJSON(): Omit<Changes, 'catalog' | 'cursor'> & { catalog: CatalogShape; cursor?: string } {
    const { version, cursor, catalog } = this;
    return { version, cursor, full: true, catalog, phrases: [...this.phrases.values()], deleted: [] };
  }
}
