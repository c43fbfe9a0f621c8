import { canonicalLanguage, matchLanguage, scriptOf } from '../src/core/languages.js';
import { remembering } from '../src/core/remembering.js';

/** Converts between BCP 47 and one vendor's codes. It works without the vendor's list, and knows more with it. */
export class LanguageCodes {
  readonly #tags: string[];
  /** How the vendor's list spells the tags that the table does not settle. */
  readonly #listed = new Map<string, string>();

  /** The vendor's code for each tag that it spells in its own way, and for every variant of a language that has several. */
  constructor(private readonly codeByTag: Record<string, string>) {
    this.#tags = Object.keys(codeByTag);
  }

  codeOf(tag: string): string {
    return this.#listed.get(tag) ?? this.#codeByRule(tag);
  }

  /** The tag of what the vendor gives when it is asked for `tag`. */
  servedAs(tag: string): string {
    return matchLanguage(tag, this.#tagsOf(this.codeOf(tag))) ?? tag;
  }

  /** The tags for a vendor's list of codes. From now on, `codeOf` asks for each as the list spells it. */
  offered(codes: readonly string[]): string[] {
    const known = new Set(codes.map((code) => code.toLowerCase()));
    const tags = codes.flatMap((code) =>
      this.#tagsOf(code).flatMap((tag) => {
        if (this.#isSettled(tag, known)) return this.#tagsOf(this.#codeByRule(tag));
        this.#listed.set(tag, code);
        return tag;
      }),
    );
    return [...new Set(tags)];
  }

  /** A detector that says `pt` has not told Brazil from Portugal, whatever `pt` means as a target. */
  detected(code: string | null | undefined): string | undefined {
    if (!code) return undefined;
    const [tag] = this.#tagsOf(code);
    return tag?.startsWith(`${code.toLowerCase()}-`) ? code.toLowerCase() : tag;
  }

  /** The table is right about its own tags, and about a bare one: DeepL's `pt` is not the Brazilian that the tag means. */
  #isSettled(tag: string, known: Set<string>): boolean {
    if (tag in this.codeByTag) return true;
    if (tag.includes('-')) return false;
    return matchLanguage(tag, this.#tags) !== undefined || known.has(tag);
  }

  readonly #codeByRule = remembering((tag): string => {
    const listed = matchLanguage(tag, this.#tags);
    if (listed) return this.codeByTag[listed]!;
    // A region can be dropped. A script cannot: better that the vendor refuses than answers in another.
    const { language } = new Intl.Locale(tag);
    const script = scriptOf(tag);
    return script && script !== scriptOf(language) ? `${language}-${script}` : language;
  });

  #tagsOf(code: string): string[] {
    const listed = this.#tags.filter((tag) => this.codeByTag[tag]!.toLowerCase() === code.toLowerCase());
    return listed.length > 0 ? listed : [canonicalLanguage(code) ?? []].flat();
  }
}
