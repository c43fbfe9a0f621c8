import { randomUUID } from 'node:crypto';
import { GatewayError } from '../../core/errors.js';
import { canonicalLanguage, isSameLanguage, isWithinLanguage } from '../../core/languages.js';
import type { MarkedText } from '../../core/marks.js';
import { attributeOf } from '../../formats/kit/tags.js';
import { MAX_AUTHOR_LENGTH, MAX_NOTE_LENGTH } from '../correction.js';
import { servesTarget, targetDistance } from '../languages.js';
import { markPair } from './inline-codes.js';
import { parseTmxUnit, type TmxUnit, type Variant } from './parse-tmx-unit.js';
import { addTo, faultOfTag, refusal, type ImportOptions, type UnitReading } from './reading.js';
import { TmxSplitter, type RawUnit } from './split-tmx.js';
import { ANY_SOURCE, PLAIN_HEAD, plainVariant, writeSeg } from './write-tmx.js';

/** With `*all*`, each language is a source for each other one. */
const MAX_MUTUAL_LANGUAGES = 6;
const MAX_LANGUAGES = 200;
/** An export could not repeat what these need from the rest of the file. */
const UNDECLARED_ENTITY = /&(?!#|(?:amp|lt|gt|quot|apos);)([^\s;&<]+);/;
const PREFIXED_NAME = /<[^<>]*?(?<=[<\s])(?!xml:)[\w.-]+:[\w.-]+(?:\s*=|(?<=<[\w.:-]+))/;
const UNPARSED = /<!\[CDATA\[[^]*?\]\]>|<!--[^]*?-->/g;

interface Header {
  sourceLanguage: string | undefined;
  isOmegaT: boolean;
}

type Named = Variant & { canonical: string };

/** The units of a TMX file, from its text as that arrives. */
export async function* readTmx(slices: AsyncIterable<string>, options: ImportOptions): AsyncGenerator<UnitReading[]> {
  const splitter = new TmxSplitter();
  const stamp = randomUUID().slice(0, 6);
  let count = 0;
  let header: Header | undefined;
  const read = (unit: RawUnit): UnitReading =>
    readUnit(unit, (header ??= readHeader(splitter.header)), stamp + (count++).toString(36), options);
  for await (const slice of slices) yield Array.from(splitter.add(slice), read);
  yield Array.from(splitter.end(), read);
}

function readHeader(tag: string): Header {
  return {
    sourceLanguage: /\ssrclang\s*=\s*["']([^"']*)/.exec(tag)?.[1],
    isOmegaT: /\screationtool\s*=\s*["']OmegaT/.test(tag),
  };
}

function readUnit(raw: RawUnit, header: Header, stamp: string, options: ImportOptions): UnitReading {
  const { xml, line } = raw;
  const unit = raw.fault ?? faultOfText(xml) ?? parse(xml);
  if (typeof unit === 'string') return refusal(line, unit);
  const reading: UnitReading = { line, corrections: [], problems: [] };
  const variants: Named[] = [];
  for (const variant of unit.variants) {
    const fault = faultOfTag(variant.language, 'One of its texts');
    if (fault) reading.problems.push(fault);
    else variants.push({ ...variant, canonical: canonicalLanguage(variant.language!)! });
  }
  const sourceLanguage = attributeOf(unit.tag, 'srclang') ?? header.sourceLanguage;
  const isMutual = options.from === undefined && sourceLanguage?.toLowerCase() === ANY_SOURCE;
  if (variants.length > (isMutual ? MAX_MUTUAL_LANGUAGES : MAX_LANGUAGES))
    return refusal(
      line,
      `It has ${variants.length} languages${isMutual ? ', and names none as its source. Give "from"' : ''}.`,
    );

  const sources = isMutual ? variants : [sourceOf(variants, options.from ?? sourceLanguage) ?? []].flat();
  const pairs = sources.flatMap((source) => {
    const others = variants.filter((variant) => variant !== source);
    return (options.to === undefined ? others : closestTo(options.to, others)).map((target) => ({ source, target }));
  });
  if (pairs.length === 0 && reading.problems.length === 0) {
    const lacking = sources.length === 0 ? (options.from ?? sourceLanguage) : options.to;
    return refusal(line, lacking ? `It has no text in ${lacking.slice(0, 40)}.` : 'It has no translation.');
  }
  const isKept = !xml.includes(':') || !PREFIXED_NAME.test(xml);
  // OmegaT lists these after the usual translations, each for one place in the file that it names.
  const isAlternative = header.isOmegaT && unit.annotations.some((each) => /^<prop\s+type=["']file["']/.test(each));
  for (const { source, target } of pairs) {
    const [from, to] = [options.from ?? source.canonical, options.to ?? target.canonical];
    const texts = markPair(xml, source.tokens, target.tokens);
    const detail = (name: string): string | undefined =>
      attributeOf(target.tag, `change${name}`) ??
      attributeOf(unit.tag, `change${name}`) ??
      attributeOf(target.tag, `creation${name}`) ??
      attributeOf(unit.tag, `creation${name}`);
    const at = timeOf(detail('date'));
    const kept = isKept && {
      head: keptHead(xml, unit, isMutual ? ANY_SOURCE : from),
      source: keptVariant(xml, source, from, texts.source),
      target: keptVariant(xml, target, to, texts.target),
    };
    addTo(reading, {
      from,
      to,
      ...texts,
      author: detail('id')?.slice(0, MAX_AUTHOR_LENGTH) || options.author,
      note: unit.notes.join('\n').slice(0, MAX_NOTE_LENGTH) || undefined,
      via: 'tmx',
      tmx: kept ? { ...kept, unit: pairs.length > 1 ? stamp : undefined } : undefined,
      at,
      replaces: isAlternative ? 0 : undefined,
      yields: at !== undefined && !options.overwrite,
    });
  }
  return reading;
}

function faultOfText(xml: string): string | undefined {
  if (xml.includes('\uFFFD')) return 'It has characters that are lost, or are not in the encoding that the file names.';
  const entity = UNDECLARED_ENTITY.test(xml) && UNDECLARED_ENTITY.exec(xml.replace(UNPARSED, ''))?.[1];
  return entity
    ? `It uses the entity "&${entity.slice(0, 40)};", which XML does not have. Write the character.`
    : undefined;
}

/** Gives the fault of a unit that is not well formed. */
function parse(xml: string): TmxUnit | string {
  try {
    return parseTmxUnit(xml);
  } catch (error) {
    if (!(error instanceof GatewayError)) throw error;
    // The parser's place is within the unit, and its cure is for documents.
    const reason = /column \d+: (.*)\. Correct it/.exec(error.message)?.[1];
    return reason ? `It is not well-formed XML: ${reason}.` : error.message;
  }
}

/** A header may say `en` where the units say `en-US`. */
function sourceOf(variants: readonly Named[], tag: string | undefined): Named | undefined {
  const wanted = tag && canonicalLanguage(tag);
  if (!wanted) return variants[0];
  return (
    variants.find(({ canonical }) => canonical === wanted) ??
    variants.find(({ canonical }) => isSameLanguage(canonical, wanted))
  );
}

/** Only one of a unit's texts can be stored under `to`. Another country's is the last choice. */
function closestTo(to: string, variants: readonly Named[]): Named[] {
  const distanceOf = ({ canonical }: Named): number => targetDistance(canonical, to) ?? Number.MAX_SAFE_INTEGER;
  return variants
    .filter(({ canonical }) => isWithinLanguage(canonical, to) || servesTarget(canonical, to))
    .sort((one, other) => distanceOf(one) - distanceOf(other))
    .slice(0, 1);
}

/** TMX writes `20240131T235959Z`, and some tools add ISO 8601's separators. */
function timeOf(date: string | undefined): number | undefined {
  const time = Date.parse(
    date?.replace(/^(\d{4})-?(\d\d)-?(\d\d)T(\d\d):?(\d\d):?(\d\d)Z?$/, '$1-$2-$3T$4:$5:$6Z') ?? '',
  );
  return time > 0 ? Math.min(time, Date.now()) : undefined;
}

function keptHead(xml: string, { tag, annotations }: TmxUnit, sourceLanguage: string): string | undefined {
  const own = attributeOf(tag, 'srclang');
  let start = xml.slice(tag.start, tag.end);
  if (own?.toLowerCase() !== sourceLanguage.toLowerCase()) {
    const stated = sourceLanguage === ANY_SOURCE ? ` srclang="${ANY_SOURCE}"` : '';
    start = `<tu${stated}${start.slice('<tu'.length).replace(/\ssrclang\s*=\s*(?:"[^"]*"|'[^']*')/, '')}`;
  }
  const head = start + annotations.join('');
  return head === PLAIN_HEAD ? undefined : head;
}

function keptVariant(xml: string, variant: Variant, language: string, text: MarkedText): string | undefined {
  const { tag, content, end } = variant;
  const written = variant.language!.toLowerCase() === language.toLowerCase() ? variant.language! : language;
  const start = xml.slice(tag.start, tag.end).replace(/\s(?:xml:)?lang\s*=\s*(?:"[^"]*"|'[^']*')/g, '');
  const seg = xml.slice(...content);
  const kept =
    `<tuv xml:lang="${written}"${start.slice('<tuv'.length)}${xml.slice(tag.end, content[0]).trimStart()}` +
    (seg === writeSeg(text) ? '' : seg) +
    xml.slice(content[1], end).replace(/>\s+<\/tuv/, '></tuv');
  return kept === plainVariant(language) ? undefined : kept;
}
