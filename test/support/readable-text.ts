import { parseXml, XmlElement, type XmlNode, XmlText } from '@rgrove/parse-xml';
import { type DefaultTreeAdapterTypes as Html, parse } from 'parse5';
import type { Format } from '../../src/formats/document.js';

// An oracle for "only the words change". It reads full trees from other parsers and shares no code with the product.

export interface Outline {
  /** The tree, a line for each node: everything but readable text, languages and directions. */
  shape: string[];
  /** The texts and attribute values that people read. */
  readable: string[];
  /** The placeholders, URLs and addresses within them. */
  placeholders: string[];
}

/** Throws if XML is not well formed, or an Android string is not validly escaped. */
export function outlineOf(source: string, format: Format, from?: string): Outline {
  const content = source.replace(/^\uFEFF/, '');
  const outline: Outline = { shape: [], readable: [], placeholders: [] };
  const nodes = format === 'text' ? [content] : format === 'html' ? htmlNodes(content) : xmlNodes(content);
  for (const node of nodes) visit(node, { from, path: '', translated: true, skipped: false, inCode: false }, outline);
  return outline;
}

/** What must hold however an engine orders the words: the same nodes under the same parents, the same placeholders. */
export function inventoryOf({ shape, placeholders }: Outline): string[] {
  // A script that moves to the front of a fragment is parsed into the implied head.
  const nodes = shape.map((line) => line.replace(/^\/html\/head\//, '/html/body/'));
  return [...nodes.sort(), ...placeholders.toSorted()];
}

/** It runs right to left, and no document quotes it, so text marked as another language stays distinct in a result. */
export const TARGET = 'rhg';

/** The one letter that `changeLetters` writes. */
const CHANGED_LETTER = 'ʒ';

/** What a test engine does to plain text: every letter changes, and characters that need escaping are added. */
export function changeLetters(text: string): string {
  return text.replace(/\p{L}/gu, CHANGED_LETTER).replace(CHANGED_LETTER, `$&<&"'$&`);
}

/** The readable words that `changeLetters` has not been through. */
export function unchangedWords({ readable }: Outline): string[] {
  const words = readable.flatMap((text) => text.replace(PLACEHOLDER, ' ').match(/\p{L}+/gu) ?? []);
  return words.filter((word) => word.replaceAll(CHANGED_LETTER, '') !== '');
}

const PLACEHOLDER = new RegExp(
  [
    /\$?\{\{[^{}]+\}\}|\{%.*?%\}|<%.*?%>|\$?\{\w[\w.[\]]*(?::[^{}\s]+)?\}/,
    /%(?:\d\$|\(\w+\))?[,\d.]*[sdf]/,
    /(?:[a-z]+:\/\/|www\.)[\w\-.~:/?#@!$&*+,;=%()]*[\w/]/,
    /[\w.+-]+@[\w-]+(?:\.[\w-]+)+/,
    /&\w+;|<(?:b|nav)>|\{ \w+ \}|^ctx_ver=\S+|(?<![^\s(])--(?:input|output|format|resource|temp)\b/,
    /\{\\(?:display|text)style[^]*\}|\\[A-Za-z]+(?:_?\{[^{}]*\})*|\b(?:[a-z]{2,}(?:_[a-z]{2,})+|[A-Z]{2,}(?:_[A-Z]+)+)\b/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

const words = (list: string) => new Set(list.split(/\s+/));
const SKIPPED = {
  html: words(
    `area basefont datalist link meta noembed noframes param rp script source style template track noscript metadata`,
  ),
  xml: words('script style'),
  dita: words('script style'),
};
const CODE = {
  html: words('code pre kbd samp var math'),
  xml: words('xliff:g'),
  dita: words(
    'codeblock codeph filepath option parmname varname xmlatt xmlelement cmdname apiname userinput systemoutput',
  ),
};
const READ_ATTRIBUTES = words(
  'alt title placeholder aria-label aria-description aria-roledescription summary abbr label',
);

type Node = string | { markup: string } | Element;

interface Element {
  name: string;
  kind: keyof typeof SKIPPED;
  attributes: [string, string][];
  children: Node[];
}

interface Context {
  path: string;
  translated: boolean;
  skipped: boolean;
  inCode: boolean;
  /** The language that the job names. */
  from?: string;
  pageLanguage?: string;
  /** Marked with a language other than the page's. */
  foreign?: boolean;
}

function visit(node: Node, context: Context, outline: Outline): void {
  const read = (text: string) => {
    outline.readable.push(text);
    outline.placeholders.push(...(text.match(PLACEHOLDER) ?? []));
  };
  if (typeof node === 'string' && context.translated && !context.foreign) return read(node);
  if (typeof node === 'string' || 'markup' in node) {
    outline.shape.push(`${context.path} ${JSON.stringify(node)}`);
    return;
  }

  const { name, kind } = node;
  const attributes = new Map(node.attributes);
  const flag = attributes.get('translate') ?? attributes.get('its:translate');
  const refuses =
    flag === 'no' ||
    attributes.get('translatable') === 'false' ||
    /(^|\s)notranslate(\s|$)/.test(attributes.get('class') ?? '');
  const skipped = context.skipped || SKIPPED[kind].has(name);
  const language = (attributes.get('xml:lang') ?? attributes.get('lang'))?.split('-')[0].toLowerCase();
  const isRoot = context.path === '' || name === 'body';
  const pageLanguage = (isRoot && language) || context.pageLanguage;
  const isMarked = language && !isRoot && /^[a-z]{2,3}$/.test(language);
  const foreign = isMarked ? ![pageLanguage, context.from].includes(language) : context.foreign;
  const wanted = !skipped && !refuses && (flag === 'yes' || context.translated);
  const isCode = CODE[kind].has(name) || /\b(texhtml|katex|MathJax)\b/.test(attributes.get('class') ?? '');
  const translated = wanted && name !== 'iframe' && (!isCode || flag === 'yes' || context.inCode);
  const buttonTypes = attributes.has('name') ? /^(button|reset)$/i : /^(submit|button|reset)$/i;
  const isButton = name === 'input' && buttonTypes.test(attributes.get('type') ?? '');

  const shown = node.attributes.flatMap(([attribute, value]) => {
    if (['lang', 'xml:lang', 'dir', 'direction'].includes(attribute) || (name === 'option' && attribute === 'value'))
      return [];
    if (attribute === 'style') return [`style=${value.replace(/direction: ?(ltr|rtl)/, '')}`];
    if (name === 'meta') return [`${attribute}=${attribute === 'charset' ? '' : value.replace(/charset=.*/, '')}`];
    const isRead =
      kind === 'html' && wanted && !foreign && (READ_ATTRIBUTES.has(attribute) || (attribute === 'value' && isButton));
    if (isRead) read(value);
    return [isRead ? attribute : `${attribute}=${value}`];
  });
  // What an option posts, whether its attribute or its text says so.
  if (name === 'option')
    shown.push(
      `posts=${
        attributes.get('value') ??
        textOf(node)
          .replace(/[ \t\r\n]+/g, ' ')
          .trim()
      }`,
    );
  const path = `${context.path}/${name}`;
  outline.shape.push(`${path} ${shown.join(' ')}`);
  const inner = {
    ...context,
    path,
    translated,
    skipped,
    pageLanguage,
    foreign,
    inCode: translated && (isCode || context.inCode),
  };
  for (const child of node.children) visit(child, inner, outline);
}

function textOf(node: Node): string {
  return typeof node === 'string' ? node : 'markup' in node ? '' : node.children.map(textOf).join('');
}

function htmlNodes(source: string): Node[] {
  const convert = (node: Html.ChildNode): Node => {
    if ('value' in node) return node.value;
    if (!('tagName' in node)) return { markup: 'data' in node ? node.data : node.name };
    return {
      name: node.tagName,
      kind: 'html',
      attributes: node.attrs.map(({ name, value }) => [name, value]),
      children: ('content' in node ? node.content : node).childNodes.map(convert),
    };
  };
  return parse(source).childNodes.map(convert);
}

function xmlNodes(source: string): Node[] {
  const document = parseXml(source, {
    ignoreUndefinedEntities: true,
    preserveComments: true,
    preserveDocumentType: true,
  });
  const root = document.root!.name;
  const kind = root === 'html' || root === 'svg' ? 'html' : source.includes('//DTD DITA') ? 'dita' : 'xml';
  const convert = (node: XmlNode): Node[] => {
    if (node instanceof XmlElement) {
      return [
        {
          name: node.name,
          kind,
          attributes: Object.entries(node.attributes),
          children: node.children.flatMap(convert),
        },
      ];
    }
    if (!(node instanceof XmlText)) return [{ markup: JSON.stringify(node.toJSON()) }];
    const holdsHtml = kind === 'xml' && /<\/[a-z]+\d?>|<br ?\/?>|<img /.test(node.text);
    const text = root === 'resources' ? unescapeAndroid(node.text, holdsHtml) : node.text;
    return holdsHtml ? htmlNodes(text) : [text];
  };
  return document.children.flatMap(convert);
}

function unescapeAndroid(text: string, holdsHtml: boolean): string {
  const bare = (holdsHtml ? text.replace(/<[a-z][^<>]*>/g, '') : text).replace(/\\./g, '').replace(/"[^"]*"/g, '');
  if (/['"\\]/.test(bare)) throw new Error(`An Android string has an unescaped quote or backslash: ${text}`);
  return text.replace(/\\(u[\da-f]{4}|.)/gi, (_, escaped: string) =>
    escaped.length > 1 ? String.fromCharCode(parseInt(escaped.slice(1), 16)) : /[nt]/.test(escaped) ? ' ' : escaped,
  );
}
