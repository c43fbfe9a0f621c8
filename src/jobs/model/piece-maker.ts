import { proseOf, type MarkedText } from '../../core/marks.js';
import type { AnyDocument } from '../../formats/document.js';
import type { About, PieceTerm } from '../../pipeline/briefs/about.js';
import { startOf } from '../../pipeline/briefs/clip.js';
import { Glossary, type Glossed } from '../../pipeline/glossary.js';
import type { Piece } from '../../pipeline/packing/pack.js';
import { TermFinder } from '../../pipeline/terms/find-terms.js';
import { itemNoteOf } from './request.js';
import type { JobSource, JobSpec } from './spec.js';

const MAX_NOTE_BYTES = 2000;
const MAX_LABEL_BYTES = 200;
/** A title is looked for among so many of the first segments. A heading stands for one only at the very top. */
const TITLE_WITHIN = 100;
const HEADING_WITHIN = 5;
/** The terms of a segment that has more go as marks, since each attempt to cut it would look for them all. */
const MAX_TERMS = 200;

/** If `onlyTerms`, there is nothing to send, and the translation is `fill(piece.text)`. */
export interface MadePiece extends Omit<Glossed, 'text'> {
  piece: Piece;
}

/**
 * Turns a job's segments into pieces for one target. Planning and assembly both do, and get the same pieces, since
 * all that it reads is stored with the job.
 */
export class PieceMaker {
  private readonly glossary: Glossary;
  readonly isBriefed: boolean;
  private readonly finder: TermFinder | undefined;
  /** A spreadsheet's headings are those of its columns. */
  private readonly hasTitles: boolean;
  private titled: { document: AnyDocument; title: string | undefined } | undefined;

  constructor(
    private readonly source: Pick<JobSource, 'glossary' | 'notes'>,
    spec: JobSpec,
    to: string,
  ) {
    const pairs = source.glossary[to];
    this.glossary = new Glossary(pairs ?? {});
    this.isBriefed = spec.briefed?.includes(to) ?? false;
    this.hasTitles = spec.format !== 'xlsx';
    this.finder = this.isBriefed && pairs ? new TermFinder(pairs, spec.from ?? spec.glossaries?.from) : undefined;
  }

  /** `text` is the segment at `index`, or a stretch of it. */
  make(item: number, document: AnyDocument, index: number, text: MarkedText): MadePiece {
    const { text: glossed, onlyTerms, termsLength, fill } = this.glossary.apply(text);
    if (!this.isBriefed || onlyTerms) return { piece: { item, text: glossed }, onlyTerms, termsLength, fill };
    const about = this.aboutOf(item, document, index);
    const terms = this.termsIn(text);
    if (terms.length > MAX_TERMS) return { piece: { item, text: glossed, about }, onlyTerms, termsLength, fill };
    if (terms.length > 0) about.terms = terms;
    return { piece: { item, text, about }, onlyTerms, termsLength, fill: (translation) => translation };
  }

  private aboutOf(item: number, document: AnyDocument, index: number): About {
    if (this.hasTitles && this.titled?.document !== document) this.titled = { document, title: titleOf(document) };
    const own = document.contextOf(index);
    const given = itemNoteOf(this.source.notes?.[item]);
    return {
      at: index,
      title: this.titled?.title,
      key: joined([given.key, own.key], MAX_LABEL_BYTES),
      role: joined([own.role], MAX_LABEL_BYTES),
      note: joined([given.note, own.note], MAX_NOTE_BYTES),
    };
  }

  private termsIn(text: MarkedText): PieceTerm[] {
    if (!this.finder) return [];
    // No term runs over a placeholder, or from one element into the next.
    const prose = proseOf(text.replace(/<[xo]\d+\/>|<\/[gc]\d+>(?=<[gc])/g, '\uFFFC'));
    const terms = new Map<string, PieceTerm>();
    for (const { source, target, start, end } of this.finder.find(prose)) {
      const written = prose.slice(start, end);
      terms.set(written, { source, target, written });
    }
    return [...terms.values()];
  }
}

function joined(texts: (string | undefined)[], bytes: number): string | undefined {
  const given = texts.filter(Boolean);
  return given.length === 0 ? undefined : startOf(given.join(' '), bytes).toWellFormed();
}

function titleOf(document: AnyDocument): string | undefined {
  const { segments } = document;
  if (segments.length < 2) return undefined;
  const title = segments.slice(0, TITLE_WITHIN).find((_, index) => {
    const { role } = document.contextOf(index);
    return role === 'title' || (role === 'heading' && index < HEADING_WITHIN);
  });
  return title && startOf(proseOf(title), MAX_LABEL_BYTES);
}
