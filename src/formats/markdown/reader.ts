import type { Reader } from '../format.js';
import { ElementContexts } from '../kit/element-contexts.js';
import { readSpliced } from '../kit/spliced-document.js';
import { WithheldText } from '../kit/withheld-text.js';
import { readFrontMatter } from './front-matter/read-front-matter.js';
import type { Dialect } from './parse/parsing.js';
import { readBody } from './walk/read-body.js';

const HUGO_FRONT_MATTER =
  /^(?:\+\+\+|(?:weight|linkTitle|linktitle|cascade|publishDate|expiryDate|lastmod):|date: .{0,2}[\d-]{10}T.*\r?\ndraft:)/m;
/** Outside a code span. Hugo runs a shortcode in a code block too, so one that is only shown is a comment. */
const SHORTCODE = /^(?:[^`\n]{0,500} )?\{\{(?:<|% ?\/?\w)(?!\/\*)/m;

function isPlainlyHugo(source: string, bodyStart: number, filename = ''): boolean {
  return (
    /^_index\./.test(filename) ||
    HUGO_FRONT_MATTER.test(source.slice(0, bodyStart)) ||
    (bodyStart > 0 && source.includes('{{') && SHORTCODE.test(source))
  );
}

function readerOf(dialect: Dialect): Reader {
  return (text, options) => {
    const contexts = new ElementContexts();
    return readSpliced(text, options, {
      read(document) {
        const { source } = document;
        const withheld = new WithheldText();
        const start = readFrontMatter(document, contexts.contexts, withheld);
        const asked = options.headingAnchors ?? (isPlainlyHugo(source, start, options.filename) ? 'hugo' : 'html');
        // Hugo reads no MDX, where its syntax would not compile.
        const anchorStyle = asked === 'hugo' && dialect === 'mdx' ? 'html' : asked;
        readBody(document, { start, dialect, anchorStyle }, contexts, withheld);
        withheld.warn(document);
      },
      findContexts: () => contexts.contexts,
    });
  };
}

export const readMarkdown = readerOf('markdown');
export const readMdx = readerOf('mdx');
