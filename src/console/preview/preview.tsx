import type { VNode } from 'preact';
import type { FormatFacts } from '../formats.js';
import { Loaded } from '../ui/feedback.js';
import { useResource } from '../ui/requests.js';
import { size, writtenIn } from '../ui/wording.js';
import { inertPage } from './inert-page.js';
import { markdownPage } from './markdown-page.js';
import { readOpening, type Content } from './read-opening.js';
import { Table } from './table.js';

// Laying out more than this would hold up the page. Most of a page's bytes are never drawn.
const MAX_PAGE_BYTES = 500_000;
const MAX_TEXT_BYTES = 100_000;

interface PreviewProps {
  title: string;
  content: Content;
  language: string | null;
  as: FormatFacts['preview'];
}

export function Preview({ title, content, language, as }: PreviewProps): VNode {
  const { bytes } = content;
  const view = useResource(async () => {
    const maxBytes = as === 'page' ? MAX_PAGE_BYTES : MAX_TEXT_BYTES;
    const text = await readOpening(content, maxBytes);
    const html = as === 'page' ? text : as === 'markdown' ? markdownPage(text) : undefined;
    const isProse = as === 'prose';
    return (
      <>
        {html !== undefined ? (
          // A frame of its own for each page: changing `srcdoc` would add to the tab's history.
          <iframe key={Symbol()} class="sheet" title={title} sandbox="" srcdoc={inertPage(html, language)} />
        ) : as === 'table' ? (
          <Table title={title} text={text} />
        ) : (
          <pre
            class={isProse ? 'sheet prose' : 'sheet'}
            role="region"
            aria-label={title}
            tabIndex={0}
            translate={false}
            {...(isProse && writtenIn(language))}
          >
            {text}
          </pre>
        )}
        {bytes.size > maxBytes && (
          <p class="muted">
            Showing the first {size(maxBytes)} of {size(bytes.size)}.
          </p>
        )}
      </>
    );
  }, [bytes, as, language]);
  return <Loaded from={view}>{(shown) => shown}</Loaded>;
}
