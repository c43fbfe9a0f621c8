import { canonicalLanguage, isRightToLeft, matchLanguage } from '../../../core/languages.js';
import { proseOf } from '../../../core/marks.js';
import { attributeOf, type StartTag } from '../../kit/tags.js';
import { isOnSkipList } from '../vocabulary.js';

/** Goes through a document once more, for its elements and texts alone. */
export type Rescan = (listener: {
  enter: (tag: StartTag) => void;
  leave: () => void;
  text: (start: number, end: number) => void;
}) => void;

/** How many times the page's other text a marked language must hold to be taken for the page's own. */
const DOMINANCE = 4;
const LANGUAGE_TAG = /^(?!und|mul)([a-z]{2,3})(?:[-_][a-z\d]{1,8}){0,5}$/i;
const SAMPLE_LENGTH = 20_000;
const RIGHT_TO_LEFT_LETTER = /[\u0590-\u08FF\uFB1D-\uFDCF\uFDF0-\uFDFF\uFE70-\uFEFC]/g;

/** The language that an element is marked with. `und`, Word's `x-none` and a template's `{{ locale }}` name none. */
export function languageOf(tag: StartTag): string | undefined {
  const value = attributeOf(tag, 'xml:lang') ?? attributeOf(tag, 'lang');
  const language = value && LANGUAGE_TAG.exec(value.trim())?.[1];
  // A language that is too rare for ICU to name is still not the source's.
  return language ? (canonicalLanguage(value) ?? canonicalLanguage(language) ?? language.toLowerCase()) : undefined;
}

/** An element whose `lang` speaks for the whole page. */
export function isPageRoot(name: string | undefined): boolean {
  return name === 'html' || name === 'body';
}

/**
 * Which language a document is in. The job's word counts first. A root's `lang` is often missing or left over from a
 * template, so it never keeps text from being sent, and a language marked on nearly all the text overrules it.
 */
export class SourceLanguage {
  private declared: string | undefined;
  private survey: { dominant: string | undefined } | undefined;
  private sampled = 0;
  private rightToLeftLetters = 0;

  constructor(
    private readonly source: string,
    private readonly from: string | undefined,
    private readonly rescan: Rescan,
  ) {}

  /** As far as it is known yet. */
  get language(): string | undefined {
    return this.from ?? this.survey?.dominant ?? this.declared;
  }

  /** Final only once the whole document has been read. */
  get rightToLeft(): boolean {
    if (this.from) return isRightToLeft(this.from);
    return this.rightToLeftLetters * 2 > this.sampled || (this.language !== undefined && isRightToLeft(this.language));
  }

  declare(language: string): void {
    this.declared = language;
  }

  /** Notes the script of a segment that is sent. */
  sample(segment: string): void {
    if (this.from !== undefined || this.sampled > SAMPLE_LENGTH) return;
    const prose = proseOf(segment).slice(0, SAMPLE_LENGTH);
    this.sampled += prose.length;
    this.rightToLeftLetters += prose.match(RIGHT_TO_LEFT_LETTER)?.length ?? 0;
  }

  /** Whether text that an inner element marks with this language is the source's. */
  includes(language: string): boolean {
    if (this.from === undefined) return isSame(language, this.dominant() ?? this.declared);
    // A wrong `lang` on the root is often repeated on an element inside it.
    return isSame(language, this.from) || (isSame(language, this.declared) && isSame(language, this.dominant()));
  }

  private dominant(): string | undefined {
    return (this.survey ??= { dominant: dominantLanguage(this.source, this.rescan, this.from ?? this.declared) })
      .dominant;
  }
}

/** The language, if any, that is marked on far more text than is unmarked or marked as `presumed`. */
function dominantLanguage(source: string, rescan: Rescan, presumed: string | undefined): string | undefined {
  const UNMARKED = '';
  const lengths = new Map<string, number>();
  /** The language in force at each open element, or undefined where nobody reads the text. */
  const open: (string | undefined)[] = [UNMARKED];
  const spellings = new Map<string, string>();
  rescan({
    enter(tag) {
      const around = open.at(-1);
      const language = isPageRoot(tag.name) ? undefined : languageOf(tag);
      if (language) spellings.set(withoutVariant(language), language);
      const unread = around === undefined || isOnSkipList(tag.name);
      const own = language && (isSame(language, presumed) ? UNMARKED : withoutVariant(language));
      open.push(unread ? undefined : (own ?? around));
    },
    leave: () => open.pop(),
    text(start, end) {
      const language = open.at(-1);
      if (language === undefined) return;
      lengths.set(language, (lengths.get(language) ?? 0) + source.slice(start, end).trim().length);
    },
  });
  const [most] = [...lengths].filter(([language]) => language !== UNMARKED).sort((one, other) => other[1] - one[1]);
  return most && most[1] > DOMINANCE * (lengths.get(UNMARKED) ?? 0) ? spellings.get(most[0]) : undefined;
}

/** `en-GB` is English, whichever English the job names. */
function isSame(one: string, other: string | undefined): boolean {
  return other !== undefined && matchLanguage(withoutVariant(one), [withoutVariant(other)]) !== undefined;
}

function withoutVariant(language: string): string {
  return language.split('-', 1)[0]!;
}
