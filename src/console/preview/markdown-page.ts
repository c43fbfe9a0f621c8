import { Marked } from 'marked';

const STYLE = `<style>
code{font:13px ui-monospace,monospace}pre{overflow:auto;padding:8px;background:#8881}
blockquote{margin-inline:0;padding-inline:12px;border-inline-start:3px solid #8886}
table{border-collapse:collapse}td,th{padding:4px 8px;border:1px solid #8886}img{max-width:100%}
</style>`;

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\r?\n([\w"#][^]*?)\r?\n\1[ \t]*$/m;
const HEADING_ID = / \{#[^\s{}]{1,200}\}$/;

const marked = new Marked({
  walkTokens(token) {
    const last = token.type === 'heading' ? token.tokens?.at(-1) : undefined;
    if (last?.type === 'text') last.text = (last.text as string).replace(HEADING_ID, '');
  },
});

/** Markdown as GitHub would show it, with front matter as code. It is not safe until `inertPage` has been over it. */
export function markdownPage(markdown: string): string {
  const matter = FRONT_MATTER.exec(markdown);
  const shown = matter?.index === 0 ? `~~~~~~\n${matter[2]}\n~~~~~~${markdown.slice(matter[0].length)}` : markdown;
  return STYLE + marked.parse(shown, { async: false });
}
