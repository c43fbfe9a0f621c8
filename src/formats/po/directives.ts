import { type FormatSyntax, guessFormat, PERCENT_SIGNS } from '../kit/edits/format-strings.js';
import { firstMatch } from '../kit/syntax.js';

// The functions that an entry's flags name, as `msgfmt -c` checks them.
// https://www.gnu.org/software/gettext/manual/html_node/Translators-for-other-Languages.html

const SIZE = String.raw`(?:\d{1,9}|\*(?:\d{1,3}\$)?)`;
const CONVERSION = String.raw`[-+ #0'I]{0,6}${SIZE}?(?:\.${SIZE}?)?(?:(?:hh?|ll?|[Lqjzt])?[A-Za-z@]|<PRI\w{1,12}>)`;

const PRINTF: FormatSyntax = {
  ...PERCENT_SIGNS,
  directives: new RegExp(
    String.raw`%[%m]|%\{\w{1,100}\}|%(?:\d{1,3}\$|\([^()]{1,100}\)|<(?!PRI)\w{1,100}>)${CONVERSION}|(?<ordered>%${CONVERSION})`,
    'g',
  ),
};
const BRACES: FormatSyntax = {
  directives: /\{\{|\}\}|(?<ordered>\{(?:[:!][^{}]{0,100})?\})|\{[^{}]{1,200}(?:\{[^{}]{0,100}\}[^{}]{0,100}){0,3}\}/g,
  escape: (translation) => translation.replace(/[{}]/g, '$&$&'),
};
/** Java's MessageFormat, in which a lone apostrophe starts a quotation. */
const JAVA: FormatSyntax = {
  escape: (translation) => translation.replace(/'+/g, "''").replaceAll('{', '(').replaceAll('}', ')'),
};

/** Their printf takes `%2$s`. */
const NUMBERING = /^(?:c|objc|php|awk|perl|tcl|java-printf)-format$/;
const SYNTAXES: [flag: RegExp, syntax: FormatSyntax][] = [
  [NUMBERING, PRINTF],
  [/^(?:python|javascript|ruby|lua|elisp|go|gcc-internal)-format$/, PRINTF],
  [/^(?:python-brace|csharp|rust|c\+\+)-format$/, BRACES],
  [/^java-format$/, JAVA],
];

export function formatOf(flags: readonly string[], text: string): FormatSyntax | undefined {
  return flaggedFormat(flags) ?? (flags.some((flag) => /^no-.*-format$/.test(flag)) ? undefined : guessFormat(text));
}

function flaggedFormat(flags: readonly string[]): FormatSyntax | undefined {
  return SYNTAXES.find(([pattern]) => flags.some((flag) => pattern.test(flag)))?.[1];
}

/** Whether the flags have `msgfmt -c` compare a translation's directives with its source's, and they differ. */
export function hasOtherDirectives(flags: readonly string[], source: string, translation: string): boolean {
  const { directives } = flaggedFormat(flags) ?? {};
  if (!directives) return false;
  const [own, other] = [source, translation].map((text) => {
    const found = numberArguments(text).match(directives) ?? [];
    return [...new Set(found.filter((each) => !/^(?:%%|\{\{|\}\})$/.test(each)))].sort().join();
  });
  return own !== other;
}

/** The directives that take their values in order. */
export function orderedIn(text: string, { directives }: FormatSyntax): string[] {
  if (!directives) return [];
  const ordered: string[] = [];
  // Not `matchAll`, which copies the pattern at each call.
  for (let match = firstMatch(directives, text); match; match = directives.exec(text)) {
    if (match.groups!.ordered !== undefined) ordered.push(match.groups!.ordered);
  }
  return ordered;
}

/** Whether an entry's arguments can be given numbers, so that a translation may have them in any order. */
export function canNumber(flags: readonly string[], texts: readonly string[]): boolean {
  if (!flags.some((flag) => NUMBERING.test(flag))) return false;
  const lists = texts.map((text) => orderedIn(text, PRINTF));
  return (
    lists.some(({ length }) => length > 1) && !texts.some((text) => /%\d+\$/.test(text)) && !lists.join().includes('*')
  );
}

export function numberArguments(text: string): string {
  let count = 0;
  return text.replace(PRINTF.directives!, (directive, ordered?: string) =>
    ordered ? `%${++count}$${directive.slice(1)}` : directive,
  );
}

/** Takes the numbers off again if the arguments have kept their order. */
export function withoutNeedlessNumbers(text: string): string {
  const bare = text.replace(PRINTF.directives!, (directive) => directive.replace(/^%\d+\$/, '%'));
  return numberArguments(bare) === text ? bare : text;
}
