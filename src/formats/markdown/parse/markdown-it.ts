import markdownIt, { type MarkdownIt } from 'markdown-it';
import { firstMatch } from '../../kit/syntax.js';

/** A list counts twice, once for its item. */
export const DEEPEST = 200;

/** Hugo and Jekyll replace their tags before Markdown is read, so spaces in a tag do not end a link's target. */
const TEMPLATED_TARGET = /[^\s(){<]{0,500}(?:(?:\{\{[^{}\n]{1,500}\}\}|\{%[^{}\n]{1,500}%\})[^\s(){]{0,500}){1,9}/y;

/** markdown-it as a recogniser: nothing is rendered, so no link needs checking or encoding. */
export function createParser(): MarkdownIt {
  const parser = markdownIt({ html: true, maxNesting: DEEPEST + 1 });
  parser.normalizeLink = parser.normalizeLinkText = (url) => url;
  parser.validateLink = () => true;
  const { parseLinkDestination } = parser.helpers;
  parser.helpers = {
    ...parser.helpers,
    parseLinkDestination(text, start, max) {
      const templated = firstMatch(TEMPLATED_TARGET, text, start)?.[0];
      const pos = start + (templated?.length ?? 0);
      return templated && pos <= max ? { ok: true, pos, str: templated } : parseLinkDestination(text, start, max);
    },
  };
  return parser;
}
