import { ElementContexts } from '../kit/element-contexts.js';
import type { MarkupReading } from '../kit/markup-reading.js';
import { readSpliced } from '../kit/spliced-document.js';
import { WithheldText } from '../kit/withheld-text.js';
import { readBody } from './walk/read-body.js';

/**
 * Finds the segments of Markdown that another document holds. How a word is spelled depends on what stands around it,
 * so the value is written as a document of its own and replaced whole.
 */
export function walkMarkdown(value: MarkupReading): void {
  const start = value.source.length - value.source.replace(/^[\r\n]+/, '').length;
  const source = value.source.slice(start).trimEnd();
  const withheld = new (class extends WithheldText {
    override add: WithheldText['add'] = (reason, offset) => value.withhold(reason, start + offset);
  })();
  const document = readSpliced(source, value.options, {
    read: (inner) =>
      readBody(inner, { start: 0, dialect: 'markdown', anchorStyle: 'value' }, new ElementContexts(), withheld),
  });
  const { segments } = document;
  if (segments.length === 0) return;
  value.addRewrite({
    start,
    end: start + source.length,
    segments,
    write(target, translations) {
      const written = [...document.assemble(translations, target)].join('');
      return written === source ? undefined : written;
    },
  });
}
