import type { DocumentOptions } from '../../document.js';
import type { ElementContexts } from '../../kit/element-contexts.js';
import { markupReading, type MarkupReading } from '../../kit/markup-reading.js';
import type { SplicedDocument } from '../../kit/spliced-document.js';
import type { Envelope } from '../../kit/splices.js';
import type { WithheldText } from '../../kit/withheld-text.js';
import type { Blocks, Leaf } from '../parse/leaves.js';
import { type Dialect, Parsing } from '../parse/parsing.js';
import { scanBlocks, withoutQuoteMarks } from '../parse/scan-blocks.js';
import { scanInlines } from '../parse/scan-inlines.js';
import { PROSE_PARAMETERS } from '../parse/shortcodes.js';
import { Anchors, type AnchorStyle } from '../write/anchors.js';
import { KeptLabels } from '../write/kept-labels.js';
import { SegmentWriter } from '../write/segment-writer.js';
import { BLOCK_TEXT, PARAMETER } from '../write/syntaxes.js';
import { LeafWalker } from './leaf-walker.js';

export interface Body {
  /** After any front matter. */
  start: number;
  dialect: Dialect;
  anchorStyle: AnchorStyle;
}

const TASK = /^\[[ xX]\][ \t]+/;
const DEFINITION = /^\[(?:[^\]\\]|\\[^])*\]:(?!\s*(?:#|<>)\s)/;

/** Finds the segments of a document's Markdown. */
export function readBody(
  document: SplicedDocument,
  body: Body,
  contexts: ElementContexts,
  withheld: WithheldText,
): void {
  const [parsing, blocks] = parse(document.source, body);
  const view = withoutQuoteMarks(document.source, blocks);
  const around = markupReading(document, withheld);
  const writer = new SegmentWriter(parsing);
  const labels = new KeptLabels(around.addRewrite);
  const reading: MarkupReading = {
    ...around,
    source: view,
    options: withProseAttributes(document.options),
    // Code samples would mislead the survey of a document's template language, so it is shown none of the source.
    findPlaceholders: (_source, decoded, syntax) => around.findPlaceholders('', decoded, syntax),
    addSegment(draft) {
      // In a title or an attribute, nothing guards the start of a line.
      if (!draft.syntax.join && draft.syntax !== BLOCK_TEXT) draft.wraps = [];
      labels.noteSegment(draft.start, draft.end);
      writer.fragile.noteSegment(draft.start, draft.end);
      around.addSegment(draft);
    },
  };
  const walker = new LeafWalker({ reading, contexts, fragile: writer.fragile, labels }, parsing);
  const { elements } = walker;
  const anchors = new Anchors(parsing, body.anchorStyle, () => elements.isInLink);

  function addEnvelope(envelope: Envelope | undefined): void {
    if (envelope) document.splices.envelopes.push(envelope);
  }

  function readLeaf(leaf: Leaf, index: number): void {
    const { kind, end } = leaf;
    const text = view.slice(leaf.start, end);
    if (kind === 'html')
      return elements.readHtmlBlock(leaf.start, end, (...content) =>
        addEnvelope(anchors.envelopeInHtml(view, ...content)),
      );
    if (kind === 'parameters') return walker.readParameters(leaf.start, end);
    if (kind === 'abbreviation') return elements.value(leaf.start, end, PARAMETER);
    if (kind === 'definition') {
      // `[//]: # (a comment)` is never shown.
      const label = DEFINITION.exec(text)?.[0];
      return label ? walker.readTitle(leaf.start + label.length, end) : undefined;
    }
    const box = kind === 'paragraph' ? (TASK.exec(text)?.[0].length ?? 0) : 0;
    const start = leaf.start + box;
    const inlines = scanInlines(text.slice(box), start, parsing);
    walker.walk(box ? { ...leaf, start } : leaf, inlines, writer.syntaxOf(leaf));
    if (kind === 'heading')
      addEnvelope(anchors.envelopeOf(view, leaf, inlines, index === 0 ? blocks.leaves[1] : undefined));
  }

  blocks.leaves.forEach((leaf, index) => {
    const { role } = leaf;
    if (role) contexts.contexts.open(leaf.start, { role });
    readLeaf(leaf, index);
    if (role) contexts.contexts.close(leaf.end);
  });
  if (elements.innermost) parsing.complain(elements.innermost.start, 'a tag is never closed');
  while (elements.innermost) elements.abandonTag(view.length);
  elements.boundary();
}

function parse(source: string, { start, dialect }: Body): [Parsing, Blocks] {
  const parsing = new Parsing(source, dialect);
  const blocks = scanBlocks(parsing, start);
  if (dialect !== 'markdown' || !blocks.hasModule) return [parsing, blocks];
  const asMdx = new Parsing(source, 'lenientMdx');
  return [asMdx, scanBlocks(asMdx, start)];
}

const prepared = new WeakMap<DocumentOptions, DocumentOptions>();

function withProseAttributes(options: DocumentOptions): DocumentOptions {
  if (!prepared.has(options)) {
    prepared.set(options, {
      ...options,
      translateAttributes: [...PROSE_PARAMETERS, ...(options.translateAttributes ?? [])],
    });
  }
  return prepared.get(options)!;
}
