import { VOID } from '../../html/scanner/scan-html.js';
import type { Inline } from '../parse/scan-inlines.js';

/** How many unclosed tags an end tag may pass to reach its own. */
const REACH = 16;

/** The tags and shortcodes that have their partner in the same leaf, and within the same link or emphasis. */
export function pairTags(inlines: readonly Inline[], isMdx: boolean): Set<Inline> {
  const paired = new Set<Inline>();
  const opened: Inline[] = [];
  const nameOf = ({ tag, shortcode }: Inline): string | undefined =>
    tag ? `<${isMdx ? tag.name : tag.name.toLowerCase()}` : shortcode?.isHugo ? shortcode.name : undefined;
  for (const inline of inlines) {
    const { kind, tag, shortcode } = inline;
    const name = nameOf(inline);
    if (kind === 'open' || kind === 'link' || kind === 'image' || kind === 'span') {
      opened.push(inline);
    } else if (kind === 'close' || kind === 'linkEnd' || kind === 'imageEnd' || kind === 'spanEnd') {
      while (nameOf(opened.pop()!) !== undefined);
    } else if (name !== undefined && (tag ?? shortcode)!.closing) {
      const depth = opened
        .slice(-REACH)
        .reverse()
        .findIndex((each) => (nameOf(each) ?? name) === name);
      const partner = opened.at(-1 - depth);
      if (depth < 0 || nameOf(partner!) === undefined) continue;
      paired.add(partner!).add(inline);
      opened.length -= depth + 1;
    } else if (name !== undefined && !shortcode?.holdsCode && !isEmpty(inline, isMdx)) {
      opened.push(inline);
    }
  }
  return paired;
}

export function isEmpty({ tag }: Inline, isMdx: boolean): boolean {
  return tag !== undefined && (tag.selfClosing || (!isMdx && VOID.has(tag.name.toLowerCase())));
}
