import type { DocumentOptions } from '../document.js';
import { attributeOf, type StartTag, wordSet } from '../kit/tags.js';
import type { Layout, Treatment } from '../kit/walker.js';
import { BLOCKS } from './blocks.js';

/** What the elements and attributes of HTML and SVG mean to a reader, whether they are written as HTML or as XML. */
export type Namespace = 'html' | 'svg' | 'mathml';

const SKIP_LIST = wordSet(
  'area basefont datalist link meta noembed noframes param rp script source style template track noscript',
);
/** Browsers never show the content of an `iframe`, and the others hold raw text that cannot be escaped. */
const RAW = wordSet('iframe xmp plaintext');
const CODE = wordSet('code pre kbd samp var listing math mjx-container');
/** Formulas as MathJax, KaTeX and Wikipedia typeset them, in which `a` and `I` are no words. */
const FORMULA_CLASS = /(?<!\S)(?:MathJax(?:_\w+)?|katex|texhtml)(?!\S)/;
const PRESERVES_SPACE = wordSet('pre listing textarea');

const ASIDES = wordSet('audio canvas iframe map object rt rtc select svg textarea video');
const LABELS = wordSet('a button label');
const BOOK_MARKER = /\b(?:pagebreak|noteref)\b/;
const SVG_INLINE = wordSet('tspan textpath flowspan a');

const READABLE_ATTRIBUTES = wordSet(`alt title placeholder aria-label aria-description aria-placeholder
  aria-roledescription aria-valuetext aria-braillelabel aria-brailleroledescription`);
const BUTTON_TYPES = wordSet('button submit reset');
/** An icon font draws the word `home` as a picture, and would show its translation as text. */
const KEPT_CLASS = /(?<!\S)(?:notranslate|material-(?:icons|symbols)[\w-]*)(?!\S)/;
/** The letters that Word writes for bullets and smileys. */
const SYMBOL_STYLE = /mso-list:\s?Ignore|font-family:\s?["']?W(?:ing|eb)dings/i;
const DESCRIPTIONS = wordSet(`description og:description og:title og:image:alt twitter:description twitter:title
  twitter:image:alt`);

/** `name` is the element's local name in lower case. */
export function treatmentOf(name: string, tag: StartTag, namespace: Namespace): Treatment {
  const skipped = SKIP_LIST.has(name) || name === (namespace === 'svg' ? 'metadata' : 'xml');
  return {
    layout: skipped ? 'aside' : layoutOf(name, tag, namespace),
    content: skipped ? 'skipped' : CODE.has(name) || isFormula(name, tag) ? 'code' : undefined,
    translate: translateFlagOf(tag),
    preserveSpace: PRESERVES_SPACE.has(name) || preservesSpaceByStyle(tag) || undefined,
  };
}

export function isOnSkipList(name: string): boolean {
  return SKIP_LIST.has(name);
}

export function holdsRawText(name: string): boolean {
  return RAW.has(name);
}

function isFormula(name: string, tag: StartTag): boolean {
  const classes = name === 'span' && attributeOf(tag, 'class');
  return Boolean(classes && FORMULA_CLASS.test(classes));
}

function layoutOf(name: string, tag: StartTag, namespace: Namespace): Layout {
  if (ASIDES.has(name)) return 'aside';
  // Inkscape puts nothing between the lines of a text, so their words would run together.
  if (namespace === 'svg')
    return SVG_INLINE.has(name) && attributeOf(tag, 'sodipodi:role') !== 'line' ? 'inline' : 'block';
  if (BLOCKS.has(name)) return 'block';
  if (name === 'br') return 'lineBreak';
  if (name === 'sup') return 'footnote';
  // In a book, a page's number and a note's mark stand within a sentence without being words of it.
  if (BOOK_MARKER.test(attributeOf(tag, 'epub:type') ?? attributeOf(tag, 'role') ?? '')) return 'aside';
  return LABELS.has(name) || name.includes('-') ? 'label' : 'inline';
}

export function translateFlagOf(tag: StartTag): boolean | undefined {
  let flag: boolean | undefined;
  for (const { name, value } of tag.attributes) {
    if (name === 'class' && (value.includes('notranslate') || value.includes('material-')) && KEPT_CLASS.test(value))
      return false;
    if (name === 'style' && SYMBOL_STYLE.test(value)) return false;
    if (name === 'translatable' && value === 'false') return false;
    if (name !== 'translate' && name !== 'its:translate') continue;
    const answer = value.trim().toLowerCase();
    if (answer === 'no') return false;
    if (answer === 'yes' || answer === '') flag = true;
  }
  return flag;
}

function preservesSpaceByStyle(tag: StartTag): boolean {
  const style = attributeOf(tag, 'style');
  return style !== undefined && /white-space\s{0,9}:\s{0,9}(?:pre|break-spaces)/i.test(style);
}

export function isReadableAttribute(attribute: string, element: string, tag: StartTag): boolean {
  switch (attribute) {
    case 'value':
      return element === 'input' && BUTTON_TYPES.has(attributeOf(tag, 'type')?.toLowerCase() ?? '');
    case 'label':
      return element === 'option' || element === 'optgroup';
    case 'abbr':
      return element === 'th' || element === 'td';
    case 'summary':
      return element === 'table';
    case 'string':
      return element === 'v:textpath';
    default:
      return READABLE_ATTRIBUTES.has(attribute);
  }
}

export function isWantedDescription(meta: StartTag, options: DocumentOptions): boolean {
  if (!options.translateMetaDescription || translateFlagOf(meta) === false) return false;
  return ['name', 'property'].some((attribute) => DESCRIPTIONS.has(attributeOf(meta, attribute)?.toLowerCase() ?? ''));
}
