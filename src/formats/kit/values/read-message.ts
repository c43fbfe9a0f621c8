import { GatewayError } from '../../../core/errors.js';
import type { MarkedText } from '../../../core/marks.js';
import type { Direction } from '../../../messages/decisions.js';
import { expandInWordings, type Expansion, servesTarget, type Wording } from '../../../messages/expand.js';
import { type Message, MessageError } from '../../../messages/message.js';
import type { Document, DocumentOptions } from '../../document.js';
import { read as readText } from '../../text/reader.js';
import { read as readXml } from '../../xml/reader.js';
import { withoutMessageSyntax } from './message-text.js';

/** Whole sentences that stand for a message, and the way back from their translations. */
export interface MessageReading {
  readonly segments: readonly MarkedText[];
  /** The message with the target's plural forms. It is the source itself if nothing needs to change. */
  readonly write: (translations: readonly MarkedText[]) => Message;
}

/**
 * Reads an ICU message, or the plural forms of a phrase, as one sentence for each form that the target has. Throws
 * `MessageError` if it is not valid in its syntax, or its choices make too many sentences.
 */
export function readMessage(source: Message, direction: Direction, options: DocumentOptions): MessageReading {
  // A job has no second try, so a sentence whose number the engine may spell out is also sent with the number hidden.
  const isOrdinal = direction.pluralType === 'ordinal' || source.text?.includes('selectordinal');
  const wordings: Wording[] = isOrdinal ? ['samples', 'largerSamples', 'hidden', 'bare'] : ['samples', 'hidden'];
  const { keepTerms, splitLines } = options;
  const itemOptions = { keepTerms, splitLines, updateLang: false };
  const expand = (): Expanded => {
    const expansion = expandInWordings(source, direction, wordings);
    const read = expansion.format === 'xml' ? readXml : readText;
    return { expansion, documents: expansion.items.map((item) => read(item, itemOptions)) };
  };
  const segments = segmentsOf(expand());

  function write(translations: readonly MarkedText[]): Message {
    const unchanged = translations.every((translation, index) => translation === segments[index]);
    if (unchanged && servesTarget(source, direction)) return source;
    // An expansion takes many times its message's memory, so it is made again rather than kept.
    const { expansion, documents } = expand();
    const safe = translations.map((translation, index) => withoutMessageSyntax(translation, segments[index]!));
    const items = documents.map((each) =>
      [...each.assemble(safe.splice(0, each.segments.length), direction.to)].join(''),
    );
    try {
      return expansion.rebuild(items);
    } catch (cause) {
      if (!(cause instanceof MessageError)) throw cause;
      const message = `The translation of a message with plural forms or choices cannot be used: ${cause.message}. Use another provider, or reword or skip that message.`;
      throw new GatewayError('translation_failed', message, {}, { cause });
    }
  }
  return { segments, write };
}

function segmentsOf({ expansion, documents }: Expanded): MarkedText[] {
  // A message that even its own words cannot rebuild must show that now, before anything is paid for.
  expansion.rebuild(expansion.items);
  return documents.flatMap(({ segments }) => segments);
}

interface Expanded {
  expansion: Expansion;
  documents: Document[];
}
