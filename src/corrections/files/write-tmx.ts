import { createRequire } from 'node:module';
import type { MarkedText } from '../../core/marks.js';
import type { LanguagePair } from '../languages.js';
import type { StoredCorrection } from '../stored-correction.js';
import { escapeXml, ORDERED, writeContent } from './inline-codes.js';

export const ANY_SOURCE = '*all*';
export const PLAIN_HEAD = '<tu>';
const EMPTY_SEG = '<seg></seg>';

const { version } = createRequire(import.meta.url)('transplice/package.json') as { version: string };

/** A TMX 1.4 file in slices. Corrections that came from one unit go out as one. */
export async function* writeTmx(
  pairs: readonly LanguagePair[],
  pages: AsyncIterable<{ correction: StoredCorrection }[]>,
): AsyncGenerator<string> {
  const [first = ANY_SOURCE, other] = new Set(pairs.map(({ from }) => from));
  const sourceLanguage = other === undefined ? first : ANY_SOURCE;
  yield `<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
  <header creationtool="Transplice" creationtoolversion="${version}" o-tmf="Transplice" datatype="unknown" segtype="paragraph" adminlang="en" srclang="${sourceLanguage}"/>
  <body>
`;
  let together: StoredCorrection[] = [];
  for await (const page of pages) {
    let slice = '';
    for (const { correction } of page) {
      const unit = correction.tmx?.unit;
      if (unit === undefined || unit !== together[0]?.tmx?.unit) {
        slice += writeUnit(together, sourceLanguage);
        together = [];
      }
      together.push(correction);
    }
    yield slice;
  }
  yield `${writeUnit(together, sourceLanguage)}  </body>\n</tmx>\n`;
}

export function plainVariant(language: string): string {
  return `<tuv xml:lang="${language}">${EMPTY_SEG}</tuv>`;
}

/** A mark's own spelling serves as the native code, which tools show to the translator. */
export function writeSeg(text: MarkedText): string {
  return writeContent(text, ({ kind, letter, id }) => {
    if (kind === 'open') return `<bpt i="${id}" x="${id}">&lt;g${id}&gt;</bpt>`;
    if (kind === 'close') return `<ept i="${id}">&lt;/g${id}&gt;</ept>`;
    return `<ph x="${id}"${letter === 'o' ? ` type="${ORDERED}"` : ''}>&lt;${letter}${id}/&gt;</ph>`;
  });
}

function writeUnit(corrections: readonly StoredCorrection[], ofHeader: string): string {
  const [first] = corrections;
  if (!first) return '';
  const variants = new Map<string, string>();
  for (const { from, to, source, target, tmx } of corrections) {
    if (!variants.has(from)) variants.set(from, writeVariant(tmx?.source, from, source));
    if (!variants.has(to)) variants.set(to, writeVariant(tmx?.target, to, target));
  }
  let head = first.tmx ? (first.tmx.head ?? PLAIN_HEAD) : headOf(first);
  if (first.from !== ofHeader && !/^<tu(?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*?\s+srclang\s*=/.test(head))
    head = `<tu srclang="${first.from}"${head.slice('<tu'.length)}`;
  return `    ${[head, ...variants.values()].join('\n      ')}\n    </tu>\n`;
}

function writeVariant(kept: string | undefined, language: string, text: MarkedText): string {
  return (kept ?? plainVariant(language)).replace(/(?<=<seg\s*>)(?=<\/seg\s*>)/, () => writeSeg(text));
}

function headOf({ at, author, note }: StoredCorrection): string {
  const date = new Date(at).toISOString().replace(/[-:]|\.\d+/g, '');
  const by = author === undefined ? '' : ` changeid="${escapeXml(author)}"`;
  return `<tu changedate="${date}"${by}>${note === undefined ? '' : `<note>${escapeXml(note)}</note>`}`;
}
