import { GatewayError } from './errors.js';
import { remembering } from './remembering.js';

/** BCP 47's tag for a language that is not known. */
export const UNDETERMINED = 'und';

const NAMES = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
/** Languages that engines translate and ICU has no name for. Not all of ISO 639-3, where "app" and "css" are languages. */
const FURTHER_NAMES = new Map(
  Object.entries({
    alz: 'Alur',
    bci: 'Baoulé',
    ber: 'Tamazight',
    bts: 'Batak Simalungun',
    btx: 'Batak Karo',
    cnh: 'Hakha Chin',
    dov: 'Dombe',
    hne: 'Chhattisgarhi',
    hrx: 'Hunsrik',
    kek: 'Qʼeqchiʼ',
    ktu: 'Kituba',
    mam: 'Mam',
    mww: 'Hmong Daw',
    ndc: 'Ndau',
    nhe: 'Eastern Huasteca Nahuatl',
    otq: 'Querétaro Otomi',
    trp: 'Kokborok',
    yua: 'Yucatec Maya',
    zlm: 'Malay',
  }),
);
const RIGHT_TO_LEFT_SCRIPTS = new Set(['Adlm', 'Arab', 'Hebr', 'Mand', 'Nkoo', 'Rohg', 'Samr', 'Syrc', 'Thaa']);

const maximize = remembering((tag) => new Intl.Locale(tag).maximize());

/** The canonical spelling of a tag (`pt_BR` and `PT-br` give `pt-BR`), or undefined if it names no known language. */
export const canonicalLanguage = remembering((tag): string | undefined => {
  const locale = readLocale(tag);
  return locale?.language && languageName(locale.language) !== undefined ? locale.baseName : undefined;
});

/** As `canonicalLanguage`, for a caller's value: an unknown tag is refused under the name of its field. */
export function parseLanguage(tag: string, field: string): string {
  const canonical = canonicalLanguage(tag);
  if (canonical !== undefined) return canonical;
  const meant = languageOfRegion(tag);
  const cure = meant
    ? `Did you mean "${meant}" (${languageName(meant)})?`
    : 'Use a BCP 47 tag such as "es" or "pt-BR".';
  throw new GatewayError('unknown_language', `"${tag.slice(0, 40)}" in "${field}" is not a language. ${cure}`, {
    field,
  });
}

export function languageName(tag: string): string | undefined {
  return NAMES.of(tag) ?? FURTHER_NAMES.get(tag.split('-')[0]!);
}

/** The ISO 15924 script that a tag names or implies. */
export function scriptOf(tag: string): string | undefined {
  return maximize(tag).script;
}

/** Without script or region. `no` and `nb` are one language. */
export function baseLanguage(tag: string): string {
  const base = tag.split('-', 1)[0]!;
  return base === 'no' ? 'nb' : base;
}

/** Whether a tag is `range` or a variant of it: `zh-TW` is within `zh` and `zh-Hant`, but `pt-PT` is not within `pt-BR`. */
export function isWithinLanguage(tag: string, range: string): boolean {
  const [full, { language, script, region }] = [maximize(tag), new Intl.Locale(range)];
  return (
    sameLanguage(full.language, language) && (!script || script === full.script) && (!region || region === full.region)
  );
}

export function isRightToLeft(tag: string): boolean {
  return RIGHT_TO_LEFT_SCRIPTS.has(scriptOf(tag) ?? '');
}

/**
 * The offered tag that serves `wanted` best: the same variant, else the nearest one of that language, and never
 * another script. A bare tag means what CLDR says it does: `pt` is Brazilian and `zh` is simplified.
 */
export function matchLanguage(wanted: string, offered: readonly string[]): string | undefined {
  if (offered.includes(wanted)) return wanted;
  const want = maximize(wanted);
  const candidates = offered.filter((tag) => {
    const { language, script } = maximize(tag);
    return sameLanguage(language, want.language) && script === want.script;
  });
  const inRegion = (region: string | undefined): string | undefined =>
    region === undefined ? undefined : candidates.find((tag) => maximize(tag).region === region);
  return (
    inRegion(want.region) ?? inRegion(parentRegion(want)) ?? inRegion(maximize(want.language).region) ?? candidates[0]
  );
}

/** Whether text in `served`, which `matchLanguage` chose, is in the very variant that `wanted` asks for. */
export function isSameVariant(wanted: string, served: string): boolean {
  if (wanted === served) return true;
  const [want, got] = [maximize(wanted), maximize(served)];
  const variantOf = ({ baseName }: Intl.Locale): string => baseName.split('-').slice(3).join('-');
  // Latin American Spanish is meant for each of its countries.
  const sameRegion = want.region === got.region || (got.region === '419' && parentRegion(want) === '419');
  return sameRegion && variantOf(want) === variantOf(got);
}

/** Whether two tags name one language in one script, whatever their regions. */
export function isSameLanguage(one: string, other: string): boolean {
  const [first, second] = [maximize(one), maximize(other)];
  return one === other || (sameLanguage(first.language, second.language) && first.script === second.script);
}

/** Vendors list Norwegian Bokmål under either code. */
function sameLanguage(one: string, other: string): boolean {
  return one === other || [one, other].every((language) => language === 'no' || language === 'nb');
}

/** Whose standard a region without its own follows, where that is not the language's default. */
function parentRegion({ language, region = '' }: Intl.Locale): string | undefined {
  if (language === 'pt') return 'PT';
  if (language === 'en') return ['CA', 'PH', 'PR'].includes(region) ? undefined : 'GB';
  if (language === 'es') return ['ES', 'GQ', 'IC', 'EA'].includes(region) ? undefined : '419';
  return undefined;
}

/** People type a country for its language: `cn`, `jp`, `dk`. */
function languageOfRegion(tag: string): string | undefined {
  if (
    !/^[a-z]{2}$/i.test(tag) ||
    !new Intl.DisplayNames('en', { type: 'region', fallback: 'none' }).of(tag.toUpperCase())
  ) {
    return undefined;
  }
  return new Intl.Locale(`und-${tag}`).maximize().language;
}

function readLocale(tag: string): Intl.Locale | undefined {
  try {
    return new Intl.Locale(tag.trim().replaceAll('_', '-'));
  } catch {
    return undefined;
  }
}
