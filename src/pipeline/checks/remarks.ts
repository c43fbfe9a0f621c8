import { proseOf } from '../../core/marks.js';
import type { Finding } from './findings.js';
import type { Pair } from './pair.js';
import { PHRASES, type Phrases } from './phrases.js';
import type { Profile } from './profile.js';
import { LATIN } from './scripts.js';

/** A remark is looked for this far from either end. */
const REACH = 200;

/** English that another language may rightly put as "Sorry, I cannot". */
const DECLINES =
  /sorry|apolog|afraid|regret|unfortunat|sadly|oops|pardon|excuse|forgive|alas|can ?not|(?:ca|could|wo)n['’]?t|could not|unable|impossible|unavailable|unsupported|fail|refus|declin|no way|no can|beyond m|not (?:be )?(?:able|possible|available|allowed|supported)|\b(?:i|me|we)\b.*(?:\bno|n['’]t|never)/i;
const CLOSING_REMARK =
  /\blet me know if|\bi hope (?:this|that) helps|[([]\s?(?:translator['’]s )?note:|\bnote: [^:]*(?:translat|original|\bi\b)/i;
/** What a provider leaves around or in its answer: a fence, its reasoning, a model's own tokens, a link. */
const DEBRIS = /```|&lt;(?:\/?think|\/s&gt;|unk&gt;|\||(?:start|end)_of_turn)|:\/\//;
const ASSENT = /^(?:Sure|Certainly|Of course)[!,] /;
/** Frequent in English, and no words of another language. */
const ENGLISH_WORD =
  /\b(?:the|this|that|you|your|please|would|could|and|with|from|not|it|our|try|again|have|been|i['’]m|cannot)\b/gi;
const FEWEST_ENGLISH_WORDS = 3;
const MAX_LENGTH_FACTOR = 1.7;

type Patterns = Record<'sorry' | 'cannot' | 'task', RegExp> & { language: string };

let compiled: ReturnType<typeof compile> | undefined;

function compile(): { languages: Patterns[]; opening: RegExp; preface: RegExp; subject: RegExp } {
  const any = (...names: (keyof Phrases)[]): string =>
    Object.values(PHRASES)
      .flatMap((phrases) => names.map((name) => phrases[name]))
      .join('|');
  const languages = Object.entries(PHRASES).map(([language, { sorry, cannot, task }]) => ({
    language,
    sorry: new RegExp(sorry, 'i'),
    cannot: new RegExp(cannot, 'i'),
    task: new RegExp(task, 'i'),
  }));
  return {
    languages,
    opening: new RegExp(`^(?:<g\\d+>|["“«[(])?(?:[a-z]{2,5} )?(?:${any('sorry', 'cannot')})`, 'i'),
    preface: new RegExp(`^[^:：]{0,80}(?:${any('translation')})[^:：]{0,60}[:：]`, 'i'),
    subject: new RegExp(`translat|locali[sz]|l10n|tradu|${any('translation')}`, 'i'),
  };
}

/** Finds the provider speaking for itself: refusing, or wrapping its translation in a preface or a note. */
export function checkRemarks(source: Profile, translation: Profile, pair: Pair): Finding | undefined {
  const { opening, preface, subject } = (compiled ??= compile());
  const { text } = translation;
  const refusal = opening.test(text) ? judgeRefusal(source, translation, pair) : undefined;
  if (refusal) return refusal;
  const hasMoreColons = translation.colons > source.colons;
  if (hasMoreColons && preface.test(text) && !subject.test(source.text)) return 'commentary';
  if (DEBRIS.test(text) && !DEBRIS.test(source.text)) return 'commentary';
  if (pair.to !== 'en' && speaksEnglish(source.text, translation)) return 'commentary';
  if (!hasMoreColons && translation.size < source.size * pair.growth + 10) return undefined;
  const isAdded = pair.to !== 'en' || translation.size > 1.3 * source.size * pair.growth;
  return isAdded && CLOSING_REMARK.test(text.slice(-REACH)) && !CLOSING_REMARK.test(source.text)
    ? 'commentary'
    : undefined;
}

/** Whatever its wording, an engine's error or a model's question is in English words that are not the source's. */
function speaksEnglish(source: string, { text, scripts }: Profile): boolean {
  if (ASSENT.test(text)) return !/sure|certainly|of course/i.test(source);
  if (scripts !== LATIN || text.length > REACH) return false;
  const [before, after] = [source.toLowerCase(), text.toLowerCase()];
  // Words that were left as they are.
  if (before.includes(after.slice(after.length / 2, -2))) return false;
  const english = new Set(after.match(ENGLISH_WORD));
  if (english.size < FEWEST_ENGLISH_WORDS) return false;
  const own = new Set(before.match(/\p{L}+/gu));
  const words = after.match(/\p{L}+/gu)!;
  return words.filter((word) => !own.has(word)).length > words.length / 2;
}

function judgeRefusal(original: Profile, translation: Profile, { from, to, growth }: Pair): Finding | undefined {
  const [source, answer] = [proseOf(original.text), proseOf(translation.text).slice(0, REACH)];
  const { languages } = compiled!;
  const refusing = languages.filter(
    ({ sorry, cannot, task }) => cannot.test(answer) && (task.test(answer) || sorry.test(answer)),
  );
  if (refusing.length === 0) return undefined;
  // An engine that left the words as they were has not refused.
  if (refusing.some(({ cannot }) => cannot.test(source))) return undefined;
  const inTarget = refusing.find(({ language }) => language === to);
  const english = refusing.some(({ language }) => language === 'en');
  if (english && !inTarget) return 'refusal';

  const declines =
    DECLINES.test(source) || languages.some(({ sorry, cannot }) => sorry.test(source) || cannot.test(source));
  if (declines) return undefined;
  // The ways to decline are known best for English. A person may have done so in another language, in words that are
  // not listed, and then the translation is about as long as the source.
  const isFull = refusing.some(({ sorry, task }) => sorry.test(answer) && task.test(answer));
  const ratio = translation.size / (original.size * growth);
  const isOtherLength = Math.max(ratio, 1 / ratio) > MAX_LENGTH_FACTOR;
  return from === 'en' || (isFull && isOtherLength && from !== undefined && from in PHRASES) ? 'refusal' : 'commentary';
}
