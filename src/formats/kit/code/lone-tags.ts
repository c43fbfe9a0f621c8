import { type Standing, WORD } from '../standing.js';

/** Something that is a template's control tag only if the document has its partner. */
export interface LoneTag {
  tag: RegExp;
  partner: RegExp;
  /** What it is without one. Undefined for prose. */
  alone: Standing | undefined;
}

export const LONE_TAGS: readonly LoneTag[] = [
  // Go's `{{end}}`, or a variable: "from {{start}} to {{end}}".
  {
    tag: /^\{\{\s*(?:end|break|continue)\s*(?:\||\}\})/,
    partner: /\{\{[~-]?\s{0,99}(?:if|unless|range|with|for|while|case|block|define|capture)[\s(]{1,99}[^\s|}]/,
    alone: WORD,
  },
  // Velocity's `#end`, or a hashtag.
  { tag: /^#(?:else|end)$/, partner: /#\{?(?:if|elseif|foreach|macro|define)\}? ?\(/, alone: WORD },
  // Smarty's `{if ready}`, or an aside: "{if needed}", "{for example}".
  { tag: /^\{(?:if|for|case|while|section) [A-Za-z]+\}$/, partner: /\{(?:\/[a-z]|else)/, alone: undefined },
];
