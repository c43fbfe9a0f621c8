import type { VNode } from 'preact';
import { tokenize, writeMark, type Mark, type MarkedText } from '../../core/marks.js';
import { writtenIn } from '../ui/wording.js';

const DIGIT_WIDTH = 7;
const PADDING = 9;
const HEIGHT = 17;

export function markName({ kind, id }: Mark): string {
  return { open: `start of mark ${id}`, close: `end of mark ${id}`, opaque: `mark ${id}` }[kind];
}

/**
 * The attributes of a mark's chip. It is an image because browsers edit an image as one character, which takes the
 * direction of the text around it.
 */
export function chipOf(mark: Mark): Record<'class' | 'src' | 'alt' | 'title' | 'data-mark', string> {
  const width = String(mark.id).length * DIGIT_WIDTH + PADDING;
  const label = `<text x="50%" y="12.5" text-anchor="middle" font-family="sans-serif" font-size="11" font-weight="600" fill="#fff">${mark.id}</text>`;
  const picture = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${HEIGHT}">${label}</svg>`;
  return {
    class: `chip ${mark.kind}`,
    src: `data:image/svg+xml,${encodeURIComponent(picture)}`,
    alt: markName(mark),
    title:
      mark.kind === 'opaque'
        ? 'Something kept as it is, such as a placeholder or an image'
        : `The ${mark.kind === 'open' ? 'start' : 'end'} of formatting or a link`,
    'data-mark': writeMark(mark),
  };
}

export function marksIn(text: MarkedText): Mark[] {
  return tokenize(text).filter((token) => typeof token !== 'string');
}

/** Text with its marks as chips. */
export function Chipped({ text }: { text: MarkedText }): VNode {
  return <>{tokenize(text).map((token) => (typeof token === 'string' ? token : <img {...chipOf(token)} />))}</>;
}

export function MarkedWording({ text, language }: { text: MarkedText; language: string | null }): VNode {
  return (
    <p class="wording" translate={false} {...writtenIn(language)}>
      <Chipped text={text} />
    </p>
  );
}
