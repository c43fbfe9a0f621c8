import type { Reader } from '../format.js';
import type { Contexts } from '../kit/contexts.js';
import { ElementContexts } from '../kit/element-contexts.js';
import { readSpliced } from '../kit/spliced-document.js';
import { readFrontMatter } from '../markdown/front-matter/read-front-matter.js';
import { findContexts } from './find-contexts.js';
import { readHtml } from './read-html.js';
import { repairHtml } from './repair-html.js';
import { FRONT_MATTER } from './templates/mask-templates.js';
import { WithheldText } from './withheld-text.js';

export const read: Reader = (text, options) => {
  const elements = new ElementContexts();
  let contexts: Contexts | undefined;
  return readSpliced(text, options, {
    prepare: options.repairHtml ? repairHtml : undefined,
    read(document) {
      const withheld = new WithheldText();
      if (FRONT_MATTER.test(document.source)) readFrontMatter(document, elements.contexts, withheld);
      readHtml(document, withheld);
    },
    findContexts: (source) => (contexts ??= findContexts(source, elements)),
  });
};
