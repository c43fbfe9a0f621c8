import { entriesOf, type Forms, PLURAL_CATEGORIES, type PluralCategory } from '../../messages/message.js';
import { categoriesOf, numbersOf } from '../../messages/plurals.js';
import type { Document, DocumentOptions } from '../document.js';
import { applyEdits, type Edit, together, type Translatable } from '../kit/edits/edited-document.js';
import { escaped, guessFormat } from '../kit/edits/format-strings.js';
import { readPluralForm } from '../kit/edits/read-plural.js';
import type { Rewrite } from '../kit/splices.js';
import { attributeOf, type StartTag } from '../kit/tags.js';

const [OPENING, CLOSING] = ['<resources><string name="">', '</string></resources>'];

interface Item {
  tag: StartTag;
  /** The start and end of its end tag. */
  close: [number, number];
}

/** Gathers the items of one `plurals`, and gives it the quantities of the target in their place. */
export class AndroidPlurals {
  private readonly items = new Map<PluralCategory, Item>();

  constructor(
    private readonly source: string,
    readonly tag: StartTag,
    private readonly target: string,
  ) {}

  add(tag: StartTag, close: Item['close']): void {
    const quantity = PLURAL_CATEGORIES.find((category) => category === attributeOf(tag, 'quantity'));
    if (quantity) this.items.set(quantity, { tag, close });
  }

  /** `readXml` reads a whole document. */
  rewrite(end: number, options: DocumentOptions, readXml: (source: string) => Document): Rewrite | undefined {
    const { source, items, target } = this;
    if (items.size === 0) return undefined;
    const forms: Forms = {};
    for (const [quantity, { tag, close }] of items) forms[quantity] = source.slice(tag.end, close[0]);
    const [general, generalText] = entriesOf(forms).at(-1)!;

    function read(text: string): Translatable<string> {
      const document = (): Document => readXml(OPENING + text + CLOSING);
      const write: Translatable<string>['write'] = (translations) =>
        [...document().assemble(translations, target)].join('').slice(OPENING.length, -CLOSING.length);
      return escaped({ segments: document().segments, write }, guessFormat(generalText));
    }
    const quantities = categoriesOf(target);
    const plural = { forms, from: options.from ?? 'en', to: target, read };
    const parts = quantities.map((quantity) => readPluralForm(numbersOf(quantity, target), plural));
    const start = this.tag.end;
    const whole = together(parts, (texts) => {
      const edits = this.edits(new Map(quantities.map((quantity, at) => [quantity, texts[at]!])), general);
      const within = edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start }));
      return [...applyEdits(source.slice(start, end), within)].join('');
    });
    return { start, end, segments: whole.segments, write: (_, translations) => whole.write(translations, target) };
  }

  /** A new quantity goes before the next one that the source has. Those that the target never uses go. */
  private edits(texts: ReadonlyMap<PluralCategory, string>, general: PluralCategory): Edit[] {
    const { source, items } = this;
    const indentationOf = ({ tag }: Item): string =>
      /\s*$/.exec(source.slice(Math.max(this.tag.end, tag.start - 200), tag.start))![0];

    return PLURAL_CATEGORIES.flatMap((quantity, index): Edit[] => {
      const [item, text] = [items.get(quantity), texts.get(quantity)];
      if (item && text === undefined)
        return [{ start: item.tag.start - indentationOf(item).length, end: item.close[1], text: '' }];
      const isSelfClosing = item !== undefined && item.close[0] === item.close[1];
      if (text === undefined || isSelfClosing) return [];
      if (item) return [{ start: item.tag.end, end: item.close[0], text }];
      const next = PLURAL_CATEGORIES.slice(index).find((later) => items.has(later));
      const neighbour = items.get(next ?? general)!;
      const indentation = indentationOf(neighbour);
      const at = next ? neighbour.tag.start - indentation.length : neighbour.close[1];
      return [{ start: at, end: at, text: `${indentation}<item quantity="${quantity}">${text}</item>` }];
    });
  }
}
