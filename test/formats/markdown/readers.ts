import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createProcessor } from '@mdx-js/mdx';
import { parseFragment } from 'parse5';
import remarkGfm from 'remark-gfm';

/** What an independent reader sees: all but the words, and the words. */
export interface Outline {
  structure: string;
  prose: string[];
}

const EACH_FILE = `for file; do
  cmark-gfm --unsafe -e table -e strikethrough -e autolink -e tasklist -e footnotes "$file"; printf '\\0'
done`;

/** The HTML that cmark-gfm makes of each document. */
export function cmark(documents: readonly string[]): string[] {
  const cwd = mkdtempSync(join(tmpdir(), 'cmark-'));
  try {
    const distinct = [...new Set(documents)];
    distinct.forEach((text, index) => writeFileSync(join(cwd, String(index)), text));
    const names = distinct.map((_, index) => String(index));
    const pages = execFileSync('sh', ['-ec', EACH_FILE, 'sh', ...names], {
      cwd,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    }).split('\0');
    const byText = new Map(distinct.map((text, index) => [text, pages[index]]));
    return documents.map((text) => byText.get(text)!);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const PHRASING =
  /^(?:p|h\d|td|th|li|em|strong|del|a|b|i|span|summary|paragraph|heading|tableCell|emphasis|delete|link|mdxJsxTextElement)$/;
const CODE = /^(?:code|pre|kbd|script|style)$/;
const PROSE_ATTRIBUTE = /^(?:alt|title|label|text|placeholder|caption|aria-label)$/;

/** An engine may reorder what a sentence holds, but not blocks. */
function group(name: string, attributes: string[], children: string[]): string {
  const held = children.filter(Boolean);
  return `<${[name, ...attributes].join(' ')}>\n${(PHRASING.test(name) ? held.sort() : held).join('')}</${name}>\n`;
}

export function outlineOfHtml(html: string): Outline {
  const prose: string[] = [];
  const visit = (node, inCode: boolean): string => {
    if (node.nodeName === '#comment') return `<!--${node.data}-->\n`;
    if (node.nodeName === '#text') return inCode ? node.value : (prose.push(node.value), '');
    const attributes = (node.attrs ?? []).map(({ name, value }) =>
      PROSE_ATTRIBUTE.test(name) ? (inCode || prose.push(value), name) : `${name}="${value}"`,
    );
    const isAddress = node.nodeName === 'a' && /^(?:\w[\w+.-]+:|www\.|\S+@)\S*$/.test(node.childNodes[0]?.value);
    const children = node.childNodes.map((child) => visit(child, inCode || isAddress || CODE.test(node.nodeName)));
    return group(node.nodeName, attributes, children);
  };
  const withoutAnchors = html.replace(
    /<p>(?:<a id="[^"]*"><\/a>)+<\/p>|<a id="[^"]*"><\/a>| aria-label="Back to content"/g,
    '',
  );
  return { structure: visit(parseFragment(withoutAnchors), false), prose };
}

const mdx = createProcessor({ remarkPlugins: [remarkGfm] });

/** Throws if the MDX compiler does. */
export function outlineOfMdx(source: string): Outline {
  const prose: string[] = [];
  const visit = (node): string => {
    const { type, name, value, url, identifier, depth, lang, title, alt, attributes = [], children = [] } = node;
    if (type === 'text') return (prose.push(value), '');
    if (name === 'a' && children.length === 0) return '';
    if (type === 'link' && children[0]?.value && url.endsWith(children[0].value)) return `<${url}>\n`;
    prose.push(...[title, alt].filter(Boolean));
    const props = attributes.map((each) => {
      const text = each.value?.data?.estree.body[0].expression.value ?? each.value?.value ?? each.value;
      return PROSE_ATTRIBUTE.test(each.name) ? (prose.push(text), each.name) : `${each.name}=${text}`;
    });
    return group(type, [name, value, url, identifier, depth, lang, ...props].filter(Boolean), children.map(visit));
  };
  const structure = visit(mdx.parse(source));
  mdx.processSync(source);
  return { structure, prose };
}
