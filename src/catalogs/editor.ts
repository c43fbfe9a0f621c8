import { isStale, SOURCE } from '../collections/cell.js';
import type { Changeset, TranslationOptions } from '../collections/changeset.js';
import { PAGE } from '../collections/snapshot.js';
import { GatewayError } from '../core/errors.js';
import { Pacer } from '../core/paced.js';
import { inPages } from '../core/pages.js';
import { quoted } from '../core/quoted.js';
import { MAX_CONTEXT_LENGTH } from '../jobs/index.js';
import { acceptTranslation, formMatchingText } from '../messages/accept.js';
import { splitFormKey } from '../messages/bundle.js';
import { checkMessage, textsOf } from '../messages/check.js';
import { entriesOf, MessageError, PLURAL_CATEGORIES, pluralTypeOf, type Message } from '../messages/message.js';
import { categoriesOf } from '../messages/plurals.js';
import { decode, directionOf, encode, placeOf, type Settings, type Source } from './catalog.js';
import { MAX_ID_LENGTH, MAX_TEXT_LENGTH } from './schemas.js';

/** The phrases as one write leaves them. Everything that enters a catalog from a person is checked here. */
export class Editor {
  /** Undefined for an id that has no phrase. */
  private readonly sources = new Map<string, Source | undefined>();
  private readonly written = new Set<string>();
  private readonly pacer = new Pacer();

  constructor(readonly changeset: Changeset<Settings>) {}

  get settings(): Settings {
    return this.changeset.settings!;
  }

  /** Must come before `source`. */
  async load(ids: Iterable<string>): Promise<void> {
    for (const page of inPages(ids, PAGE)) {
      const unknown = page.filter((id) => !this.sources.has(id));
      const cells = await this.changeset.base?.cells(unknown.map((id) => ({ ...placeOf(id), locale: SOURCE })));
      for (const [index, id] of unknown.entries()) this.sources.set(id, cells?.[index] && decode(cells[index].value));
      await this.breathe();
    }
  }

  source(id: string): Source | undefined {
    return this.sources.get(id);
  }

  setSource(id: string, source: Source): void {
    refuseAs(`The phrase ${quoted(id)}`, () => {
      // URLs resolve "." and "..", so no call could name them.
      if (/^\.{0,2}$/.test(id) || id.length > MAX_ID_LENGTH)
        throw new MessageError(`an id has 1 to ${MAX_ID_LENGTH} characters, and is not "." or ".."`);
      if (source.context && source.context.length > MAX_CONTEXT_LENGTH)
        throw new MessageError(`its context is over ${MAX_CONTEXT_LENGTH} characters`);
      checkLength(source);
      checkMessage(source, this.settings.syntax);
    });
    this.changeset.setSource(placeOf(id), encode(source));
    this.sources.set(id, source);
    this.written.add(id);
  }

  removeSource(id: string): void {
    this.changeset.removeSource(placeOf(id));
    this.sources.set(id, undefined);
  }

  /** A text alone corrects a plural phrase's text, and the forms that stand for it. Its other forms stay. */
  async withPresentForms(id: string, locale: string, given: Message): Promise<Message> {
    const source = this.source(id)!;
    if (
      given.forms ||
      !source.forms ||
      source.text === undefined ||
      categoriesOf(locale, pluralTypeOf(id)).length === 1
    )
      return given;
    const [entry] = await this.changeset.base!.entries([placeOf(id)], [locale]);
    const cell = entry?.translations.get(locale);
    const forms = cell && !isStale(cell, entry!.source) ? decode(cell.value).forms : undefined;
    if (!forms) return given;
    const textForm = formMatchingText(source);
    const corrected = entriesOf(forms).map(
      ([key, form]) =>
        [
          key,
          textForm && form === forms[textForm] && (key === textForm || textForm === 'other') ? given.text! : form,
        ] as const,
    );
    return { ...given, forms: Object.fromEntries(corrected) };
  }

  setTranslation(
    id: string,
    locale: string,
    given: Message,
    { isLiteral, ...options }: TranslationOptions & { isLiteral?: boolean } = {},
  ): void {
    const message = refuseAs(`The "${locale}" translation of ${quoted(id)}`, () => {
      checkLength(given);
      return acceptTranslation(this.source(id)!, given, directionOf(this.settings, id, locale), isLiteral);
    });
    this.changeset.setTranslation({ ...placeOf(id), locale }, encode(message), options);
  }

  /** In a long loop, lets other requests be answered. */
  breathe(): Promise<void> {
    return this.pacer.breathe();
  }

  /** A bundle has one `nights_one`: it is either a phrase or a form of `nights`. */
  async checkKeys(): Promise<void> {
    const pairs = [...this.written].flatMap((id) => {
      const base = splitFormKey(id)?.id;
      const keys = this.source(id)?.forms ? PLURAL_CATEGORIES.map((category) => `${id}_${category}`) : [];
      return [...keys.map((key) => [id, key] as const), ...(base === undefined ? [] : [[base, id] as const])];
    });
    await this.load(pairs.flat());
    for (const [id, key] of pairs) {
      if (!this.source(id)?.forms || !this.source(key)) continue;
      const message = `${quoted(key)} would be both a phrase and a plural form of ${quoted(id)}. Delete or rename one of them.`;
      throw new GatewayError('catalog_conflict', message, { field: 'id' });
    }
  }
}

function checkLength(message: Message): void {
  if (textsOf(message).some(({ length }) => length > MAX_TEXT_LENGTH))
    throw new MessageError(`it is over ${MAX_TEXT_LENGTH} characters`);
}

function refuseAs<Result>(subject: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    if (!(error instanceof MessageError)) throw error;
    throw new GatewayError('invalid_message', `${subject} is refused: ${error.message}.`, { field: 'text' });
  }
}
