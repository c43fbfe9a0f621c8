import { attributeOf, type StartTag } from '../kit/tags.js';

/** The values of text properties, by their attributes' names. */
export type Formatting = ReadonlyMap<string, string>;

/** Stands in a formatting for a style that a person chose by name. It counts even where it changes no look. */
export const NAMED_STYLE = 'named style';
/** The ids of editing sessions, which LibreOffice gives to every stretch that is typed, and languages. */
const UNSEEN = /^officeooo:|:(?:language|country|script|rfc-language-tag)(?:-asian|-complex)?$/;
const LONGEST_ANCESTRY = 32;

const BUILT_IN: Formatting = new Map([
  ...['fo:font-weight', 'style:font-weight-asian', 'style:font-weight-complex'].map((name) => [name, 'normal']),
  ...['fo:font-style', 'style:font-style-asian', 'style:font-style-complex'].map((name) => [name, 'normal']),
  ['style:text-underline-style', 'none'],
  ['style:text-line-through-style', 'none'],
] as [string, string][]);

interface Style {
  parent: string | undefined;
  automatic: boolean;
  formatting: Map<string, string>;
}

/** The text properties of the styles of one entry, gathered as it is scanned. */
export class Styles {
  private readonly styles = new Map<string, Style>();
  private readonly paragraphs = new Map<string | undefined, Formatting>();
  private current: Style | undefined;

  /** `common` has those of styles.xml, which content.xml builds on. */
  constructor(private readonly common?: Styles) {}

  /** `parent` is the name of the element around it. */
  notice(tag: StartTag, parent: string | undefined): void {
    if (tag.name === 'style:style' || tag.name === 'style:default-style') {
      const automatic = parent === 'office:automatic-styles';
      this.current = { parent: attributeOf(tag, 'style:parent-style-name'), automatic, formatting: new Map() };
      this.styles.set(`${attributeOf(tag, 'style:family')} ${attributeOf(tag, 'style:name') ?? ''}`, this.current);
    } else if (tag.name === 'style:text-properties' && (parent === 'style:style' || parent === 'style:default-style')) {
      for (const { name, value } of tag.attributes) if (!UNSEEN.test(name)) this.current!.formatting.set(name, value);
    }
  }

  /** What a span of this style sets. */
  ofSpan(name: string | undefined): Formatting {
    if (name === undefined) return new Map();
    const style = this.find('text', name);
    if (!style?.automatic) return new Map([[NAMED_STYLE, name]]);
    return style.parent ? new Map([...style.formatting, [NAMED_STYLE, style.parent]]) : style.formatting;
  }

  /** What text has in a paragraph of this style. */
  ofParagraph(name: string | undefined): Formatting {
    let formatting = this.paragraphs.get(name);
    if (formatting) return formatting;
    const layers: Formatting[] = [];
    for (let next = name; next && layers.length < LONGEST_ANCESTRY;) {
      const style = this.find('paragraph', next);
      if (style) layers.unshift(style.formatting);
      next = style?.parent;
    }
    const defaults = this.find('paragraph', '')?.formatting ?? [];
    formatting = new Map([BUILT_IN, defaults, ...layers].flatMap((layer) => [...layer]));
    this.paragraphs.set(name, formatting);
    return formatting;
  }

  private find(family: string, name: string): Style | undefined {
    return this.styles.get(`${family} ${name}`) ?? this.common?.find(family, name);
  }
}
