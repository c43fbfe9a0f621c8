import type { Document, DocumentOptions } from '../document.js';
import type { Reader } from '../format.js';
import type { Contexts } from '../kit/contexts.js';
import { ElementContexts } from '../kit/element-contexts.js';
import { readSpliced } from '../kit/spliced-document.js';
import { WithheldText } from '../kit/withheld-text.js';
import type { readFrontMatter } from '../markdown/front-matter/read-front-matter.js';
import { findContexts } from './find-contexts.js';
import { readHtml } from './read-html.js';
import { repairHtml } from './repair-html.js';
import { FRONT_MATTER } from './templates/mask-templates.js';

const MAY_HAVE_FRONT_MATTER = /^\uFEFF?(?:---|\+\+\+)/;

/** Front matter needs the parsers of YAML, TOML and Markdown, which take twice as long to load as all the rest. */
export async function load(sources?: readonly string[]): Promise<Reader> {
  if (sources && !sources.some((source) => MAY_HAVE_FRONT_MATTER.test(source))) return read;
  const { readFrontMatter } = await import('../markdown/front-matter/read-front-matter.js');
  return (text, options) => readPage(text, options, readFrontMatter);
}

/** Leaves any front matter as it is. */
export const read: Reader = (text, options) => readPage(text, options);

function readPage(text: string, options: DocumentOptions, readSettings?: typeof readFrontMatter): Document {
  const elements = new ElementContexts();
  let contexts: Contexts | undefined;
  return readSpliced(text, options, {
    prepare: options.repairHtml ? repairHtml : undefined,
    read(document) {
      const withheld = new WithheldText();
      if (FRONT_MATTER.test(document.source)) readSettings?.(document, elements.contexts, withheld);
      readHtml(document, withheld);
    },
    findContexts: (source) => (contexts ??= findContexts(source, elements)),
  });
}
