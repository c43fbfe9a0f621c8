import { BRANCH, CONTROL, type Standing, WORD } from './standing.js';

// No pattern here scans past the next opening of its own kind, so unclosed tags cannot make a search quadratic.

/** From `open` to the nearest `close`. */
export function delimited(open: string, close: string): string {
  return `${open}(?:(?!${open})[^])*?${close}`;
}

/** Brackets that balance, three deep. */
export function balanced(open: string, close: string): string {
  const around = (inner: string): string => `\\${open}(?:[^${open}${close}]${inner}){0,1000}\\${close}`;
  return around(`|${around(`|${around('')}`)}`);
}

export const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|')})`;

export const CALL = balanced('(', ')');
const BLOCK_DIRECTIVES = anyOf(`auth can canany cannot component empty env error for foreach forelse fragment guest if
  isset once prepend production push section session slot switch unless verbatim while`);
const CALLED_DIRECTIVES = anyOf(`aware break case checked choice class continue defer disabled each elseauth elsecan
  elsecannot elseif extends hasSection include includeIf includeWhen inject js json lang livewire method php props
  readonly required sectionMissing selected stack style use vite yield`);
const BRACED_DIRECTIVES = anyOf(String.raw`case default defer do else(?:\sif)? empty error for foreach if loading lock
  placeholder section\s\w{1,60} switch try using while`);

/** Razor and Angular open a block with a brace: `@if (…) {`. */
export const BRACED_BLOCK = String.raw`@${BRACED_DIRECTIVES}\s{0,200}(?:${CALL}\s{0,200})?\{(?![{%#!])`;

/** Only known names count, since `@mia` is a person. */
const BLADE = [
  delimited(String.raw`@php\s`, '@endphp'),
  String.raw`@(?<!\w@)(?:${BLOCK_DIRECTIVES}|${CALLED_DIRECTIVES}) ?${CALL}`,
  String.raw`@(?:else|end${BLOCK_DIRECTIVES}|(?<!\w@)(?:auth|break|continue|csrf|default|empty|guest|once|parent|show|stop|verbatim))(?![\w=:@-]|\.\w)`,
];

/** `@Model.Name`, `@(…)`, `@{…}`, comments and opening lines. The host of an e-mail address is none of them. */
const RAZOR = [
  String.raw`@(?<![\w\xC0-\u024F.+-]@)(?:(?:await )?\w{1,60}(?:\??\.[A-Z]\w{0,60}(?:${CALL}|\[[^[\]]{1,100}\])?){1,9}|${CALL}|(?:(?:code|functions)\s{0,9})?${balanced('{', '}')}|(?<!.@)(?:(?:model|using|inject|inherits|layout) [A-Z]|page ").{0,200})`,
  delimited(String.raw`@\*\s`, String.raw`\*@`),
];

const FREEMARKER = [delimited('<#--', '-->'), String.raw`<(?:/?#[a-z]|/@|@[a-z])(?:[^<>()]|${CALL}){0,500}>`];

/** Code that a server runs before any browser sees the page: ERB, EJS, JSP, ASP, PHP and the above. */
export const SERVER_TAG = [
  delimited('<%', '%>'),
  delimited(String.raw`<\?(?:php\b|=|\s)`, String.raw`\?>`),
  BRACED_BLOCK,
  ...BLADE,
  ...RAZOR,
  ...FREEMARKER,
].join('|');

/** A PHP file may end without closing its last tag. */
export const PHP_TAG = String.raw`<\?(?:php\b|=)[^]*?(?:\?>|$)`;

const CODE_NAME = String.raw`(?:\w{0,40}(?:css|js|class(?:es)?|url|href|slug)|(?:\w{1,40}_|extra)?(?:id|path|scripts?|styles?))`;
const NAMED_BLOCK = String.raw`\{%-?\s{0,9}(?:block|capture|set)\s{1,9}`;
/** A block without markup whose name says that it goes into code: `{% block body_class %}home page{% endblock %}`. */
const BLOCK_FOR_CODE = String.raw`${NAMED_BLOCK}${CODE_NAME}\s{0,9}-?%\}(?:(?!${NAMED_BLOCK})[^<]){0,20000}?\{%-?\s{0,9}end(?:block|capture|set)\b[^{}]{0,60}%\}`;

/** What these hold is a note or code. */
export const CODE_BLOCK = [
  BLOCK_FOR_CODE,
  ...'comment css doc highlight javascript js schema script style stylesheet'
    .split(' ')
    .map((name) => delimited(String.raw`\{%-?\s{0,9}${name}\b`, String.raw`\{%-?\s{0,9}end${name}\s{0,9}-?%\}`)),
  delimited(String.raw`\{\{< ?highlight\b`, String.raw`\{\{< ?/ ?highlight ?>\}\}`),
  delimited(String.raw`\{php\}`, String.raw`\{/php\}`),
].join('|');

const SMARTY_BLOCKS = anyOf(
  String.raw`assign block capture case else\s?if for foreach function if ifset include section switch while`,
);
const SMARTY_CONTROL = String.raw`\{(?:${SMARTY_BLOCKS} (?=[^{}]{0,200}[$=(!'"]|[\w.]{1,60}\})|(?:(?:foreach|for|section)?else|ifempty|literal|strip|nocache)\}|/[a-z]\w{0,30}\})`;
const IN_BRACES = String.raw`(?:[^{}]|${balanced('{', '}')}){0,500}`;

/** Mustache, Handlebars, Jinja, Liquid, Twig, Go, Blade, Svelte, Dust, Smarty and their kin. */
export const BRACE_TAG = [
  delimited(String.raw`\{\{~?!?--`, String.raw`--~?\}\}`),
  CODE_BLOCK,
  String.raw`\{\{\{\{[^{}]{1,200}\}\}\}\}`,
  String.raw`\{\{(?:[^{}]|${balanced('{', '}')}){1,2000}\}\}`,
  // A string may hold a brace that has no partner.
  String.raw`\{\{[^{}"'\n]{1,200}["'](?:(?!\{\{).){1,500}?\}\}`,
  delimited(String.raw`\{%`, String.raw`%\}`),
  String.raw`\{#(?:[^{}]|\{\{[^{}]{0,200}\}\}|\{%[^{}]{0,200}%\}){0,1000}#\}`,
  String.raw`\{!![^{}]{1,1000}!!\}`,
  String.raw`\{(?:#(?:if|each|await|key|snippet)|:(?:else|then|catch)|@(?:html|const|render|debug))\b${IN_BRACES}\}`,
  String.raw`\{[#?^][A-Za-z][\w.]{0,60}\}`,
  String.raw`(?=${SMARTY_CONTROL})\{[^{}]{1,500}\}`,
  String.raw`\{(?:\$[A-Za-z_]|\w{1,30} \w{1,30}=['"$])[^{}]{0,500}\}`,
  delimited(String.raw`\{\*\s`, String.raw`\*\}`),
].join('|');

/** Velocity. */
const HASH_TAG = String.raw`#(?:if|elseif|foreach|set|macro|parse|include) ?${CALL}|#\{(?:else|end)\}|#(?:else|end)(?![\w-])|${delimited(String.raw`#\*\s`, String.raw`\*#`)}`;

/** Mailchimp, Salesforce's AMPscript, Campaign Monitor, Template Toolkit, Mako, and FreeMarker with square brackets. */
const OTHER_TAGS = [
  String.raw`%(?<=(?:^|\n)[ \t]{0,200}%) ?(?:(?:if|elif|else|for|while)\b[^\n]{0,500}:|end(?:if|for|while))(?=[\r\n]|$)`,
  String.raw`\*\|[A-Za-z_][^|\n]{0,300}\|\*`,
  delimited(String.raw`%%\[`, String.raw`\]%%`),
  delimited('%%=', '=%%'),
  String.raw`\[(?:(?:else)?if:[^[\]]{1,200}|else|endif|/?#(?:if|elseif|else|list|assign|switch|case)\b[^[\]]{0,500})\]`,
  delimited(String.raw`\[%[-+\s]`, String.raw`%\]`),
];

const ANY_TAG = [String.raw`\$?(?:${BRACE_TAG})`, SERVER_TAG, HASH_TAG, ...OTHER_TAGS].join('|');
/** The first character is checked first, which spares most places all the alternatives. */
export const TEMPLATE_TAG = `(?=[\${<@#*%[])(?:${ANY_TAG})`;
/** Text that this does not match has no template tag. */
export const SIGN_OF_TEMPLATE = /[{@#]|<[%?]|\*\||%%|% ?(?:if|el|for|while|end)|\[(?:%|if:|else|endif)/;

const NOTE = /^(?:\{\{~?(?:!|--)|\{\{-? ?\/\*|\{#[^]*#\}$|\{\*|<%(?:#|--)|<#--|@\*|#\*|\{%-?\s*(?:comment|#))/;

/** The starts of control tags. Anyone can add a `{% … %}` tag, so each is taken for one unless it is known to print. */
const STEERS = new RegExp(
  `^(?:${[
    String.raw`\{\{\{\{|\{\{[<%]|\{\{\?`,
    String.raw`\{\{[~-]?\s*(?:[#/^]|(?:else|elseif|end|break|continue)(?![\w.])|(?:if|unless|range|with|for|while|case|when|block|define)[\s(]+[^\s|}])`,
    String.raw`\{%(?!-?\s*(?:cycle|echo|firstof|now|static|t|trans|translate|url|widthratio)\s+(?:['"]|[\w.]+\s*[|%]))`,
    String.raw`\{[#:?^]|\{@const|\{php|${SMARTY_CONTROL}`,
    String.raw`@(?!(?:lang|choice|yield|json|js)\b|\(|(?:await )?\w+\??\.)`,
    String.raw`</?[#@]|#|\[|%(?!%=)`,
    String.raw`\*\|(?:IF|IFNOT|ELSE|ELSEIF|END|INTERESTED|FEEDBLOCK|FEEDITEMS|RSSITEMS)(?:[:|])`,
  ].join('|')})`,
);

const PRINTS = /^<(?:%[=-]|\?=|\?(?:php)?\s*(?:echo|print|printf|_e|esc_(?:html|attr)_e)\b)/;
/** Code that prints may also open or close a block: `<%= form do |f| %>`, `<%- end -%>`, `<?php echo $a; } ?>`. */
const HAS_BLOCK =
  /^<%-\s*(?:\}|(?:if|unless|else|elsif|end|case|when|for|while)\b)|(?:\bdo(?: ?\|[^|]{0,99}\|)?|[{:]|;\s{0,99}(?:\}|end\w{2,7};?))\s{0,99}-?[%?]>$/;

export function standingOfTag(tag: string): Standing {
  if (NOTE.test(tag)) return CONTROL;
  if (/^<[%?]/.test(tag)) return PRINTS.test(tag) && !HAS_BLOCK.test(tag) ? WORD : BRANCH;
  return STEERS.test(tag) ? BRANCH : WORD;
}
