import { canonicalLanguage, matchLanguage, scriptOf } from '../src/core/languages.js';
import { remembering } from '../src/core/remembering.js';

/** Converts between BCP 47 and one vendor's codes. It needs no list from the vendor, so a request's body stays pure. */
export class LanguageCodes {
  readonly #tags: string[];

  /** The vendor's code for each tag that it spells in its own way, and for every variant of a language that has several. */
  constructor(private readonly codeByTag: Record<string, string>) {
    this.#tags = Object.keys(codeByTag);
  }

  readonly codeOf = remembering((tag): string => {
    const listed = matchLanguage(tag, this.#tags);
    if (listed) return this.codeByTag[listed]!;
    // A region can be dropped. A script cannot: better that the vendor refuses than answers in another.
    const { language } = new Intl.Locale(tag);
    const script = scriptOf(tag);
    return script && script !== scriptOf(language) ? `${language}-${script}` : language;
  });

  /** The tags for a vendor's list of codes. A variant that `codeOf` cannot ask for is not offered. */
  offered(codes: readonly string[]): string[] {
    const tags = codes.flatMap((code) => this.#tagsOf(code)).flatMap((tag) => this.#tagsOf(this.codeOf(tag)));
    return [...new Set(tags)];
  }

  /** A detector that says `pt` has not told Brazil from Portugal, whatever `pt` means as a target. */
  detected(code: string | null | undefined): string | undefined {
    if (!code) return undefined;
    const [tag] = this.#tagsOf(code);
    return tag?.startsWith(`${code.toLowerCase()}-`) ? code.toLowerCase() : tag;
  }

  #tagsOf(code: string): string[] {
    const listed = this.#tags.filter((tag) => this.codeByTag[tag]!.toLowerCase() === code.toLowerCase());
    return listed.length > 0 ? listed : [canonicalLanguage(code) ?? []].flat();
  }
}
