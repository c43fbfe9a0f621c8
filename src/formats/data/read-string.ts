import type { MarkedText } from '../../core/marks.js';
import { I18NEXT_PLACEHOLDER } from '../../messages/i18next.js';
import { embed, type Span } from '../kit/embedding.js';
import type { MarkupReading } from '../kit/markup-reading.js';
import type { Envelope } from '../kit/splices.js';
import { KEPT_BRANCH, KEPT_WORD, nest, type Syntax } from '../kit/syntax.js';
import { withoutMessageSyntax } from '../kit/values/message-text.js';
import { walkValue } from '../kit/values/read-value.js';
import { kindOf } from '../kit/values/value-kind.js';
import type { Spelling } from './tree.js';

/** What is known of the application that reads a string. */
export interface Consumer {
  from?: string;
  isMessage?: boolean;
  /** Any brace is syntax to it, as in ICU. */
  readsBraces?: boolean;
  /** To Flutter an apostrophe is plain, where to ICU it quotes the brace after it. */
  lacksQuoting?: boolean;
}

/** i18next's nesting, an extension's `$1` and `$$`, vue-i18n's links, and the bar between its plural forms. */
const MESSAGE_CODE: Syntax = {
  escapes: new RegExp(
    String.raw`(?=\$t\()(?:${I18NEXT_PLACEHOLDER.source})|\$\w{1,60}\$|\$\d(?![\d.,]?\d)|\$\$|@(?:\.\w{1,20})?:[\w.-]{0,200}\w| \| `,
    'g',
  ),
  signOfEscapes: /[$@|]/,
  unescape: (code) => (code === ' | ' ? KEPT_BRANCH : KEPT_WORD),
  escape: (text) => text,
};
const BESIDE_PLACEHOLDERS: Syntax = { escape: (text) => withoutMessageSyntax(text, '') };

/** Finds the segments of one string of a data file. `envelopes` is given its quoting, if it has any segment. */
export function readString(
  around: MarkupReading,
  envelopes: Envelope[],
  [start, end]: Span,
  { content, syntax, finish }: Spelling,
  { from, isMessage, readsBraces, lacksQuoting }: Consumer,
): void {
  let value = embed(around, content, syntax);
  let kind = kindOf(value.source);
  // These two are written whole, which would lose an escape that stands for no character.
  if ((kind === 'icu' || kind === 'markdown') && value.source.includes(KEPT_WORD)) kind = 'text';
  if (kind === 'icu' && lacksQuoting && /'[{}]/.test(value.source)) {
    value.withhold('plural_forms_kept', 0);
    kind = 'text';
  }
  if (kind !== 'icu' && around.options.protectPlaceholders !== false) {
    if (readsBraces || value.source.includes('{')) value = guardingBraces(value);
    // Markdown is written whole, which would lose the code that this takes out.
    if (isMessage && kind !== 'markdown' && MESSAGE_CODE.signOfEscapes!.test(value.source))
      value = embed(value, [0, value.source.length], MESSAGE_CODE);
  }
  walkValue(value, { kind, from });
  if (finish) envelopes.push({ start, end, finish });
}

/** A segment with a brace or ICU's quoting of its own is prose about them, or is its author's to keep right. */
function guardingBraces(value: MarkupReading): MarkupReading {
  return {
    ...value,
    addRewrite(rewrite) {
      const { segments = [], write } = rewrite;
      const guard = (text: MarkedText, index: number): MarkedText => withoutMessageSyntax(text, segments[index]!);
      value.addRewrite({ ...rewrite, write: (target, translations) => write(target, translations.map(guard)) });
    },
    addSegment: (draft) =>
      value.addSegment(
        /[{}]|'(?:['<]|$)/.test(draft.text) ? draft : { ...draft, syntax: nest(draft.syntax, BESIDE_PLACEHOLDERS) },
      ),
  };
}
