import { attributeOf, type StartTag, wordSet } from '../kit/tags.js';
import { ATOM, feedVocabularyOf, RSS } from './feeds.js';
import { ANDROID, ANDROID_AROUND_HTML, AROUND_HTML, XHTML, XML } from './syntaxes.js';
import type { Vocabulary } from './vocabulary.js';

const GENERIC: Vocabulary = { spelling: XML, aroundHtml: AROUND_HTML, skipped: wordSet('script style') };

const DITA: Vocabulary = {
  ...GENERIC,
  aroundHtml: undefined,
  code: wordSet(`apiname cmdname codeblock codeph filepath msgblock option parmname pre screen synph systemoutput
    userinput varname xmlatt xmlelement`),
  blocks: wordSet('codeblock dl fig li lines lq msgblock note ol p parml pre screen simpletable sl table title ul'),
  asides: wordSet('alt draft-comment fn indexterm'),
  preservesSpace: wordSet('codeblock lines msgblock pre screen'),
};

const DOCBOOK: Vocabulary = {
  ...GENERIC,
  aroundHtml: undefined,
  code: wordSet(`classname code command computeroutput constant envar filename function literal option parameter
    programlisting screen synopsis userinput varname`),
  blocks: wordSet(`blockquote caution example figure important informaltable itemizedlist listitem literallayout note
    orderedlist para programlisting screen simpara synopsis table tip title variablelist warning`),
  asides: wordSet('footnote indexterm remark'),
  preservesSpace: wordSet('address literallayout programlisting screen synopsis'),
};

export const ANDROID_RESOURCES: Vocabulary = {
  spelling: ANDROID,
  aroundHtml: ANDROID_AROUND_HTML,
  skipped: wordSet('attr bool color declare-styleable dimen drawable fraction integer integer-array script style'),
  // `xliff:g` marks what translators must leave.
  code: wordSet('g'),
  // Colours, sizes and ids may also be written as `<item type="color">`.
  holdsData: (name, tag) => name === 'item' && (attributeOf(tag, 'type') ?? 'string') !== 'string',
  reference: /^\s*[@?][\w.:+/]+\s*$/,
};

const ANDROID_RESOURCE =
  /<(?:string|string-array|plurals)\s|<(?:array|attr|bool|color|declare-styleable|dimen|integer|style)\s+name=/;

const RESX: Vocabulary = {
  ...GENERIC,
  spelling: { text: { ...XML.text, accessKeys: true }, cdata: { ...XML.cdata, accessKeys: true } },
  skipped: wordSet('assembly comment metadata resheader schema'),
  // Only strings have no type. The forms designer keeps its own records under names that start with `>>`.
  holdsData: (name, tag) =>
    name === 'data' &&
    tag.attributes.some(({ name, value }) => name === 'type' || name === 'mimetype' || value.startsWith('>>')),
};

/** The keys whose values name a plural rule, or set up a control of a settings bundle. */
const AFTER_SETTING_KEY = /<key>(?:NSStringFormat\w+TypeKey|\w*Type|Key|File|StringsTable|DefaultValue)<\/key>\s*$/;

const PLIST: Vocabulary = {
  ...GENERIC,
  skipped: wordSet('data date integer key real'),
  holdsData: (name, tag, source) => name === 'string' && follows(AFTER_SETTING_KEY, tag, source),
};

/** A property list that describes a bundle, a service or a profile, and the few keys of those that people read. */
const SETTINGS_KEY = /<key>(?:CFBundle\w+|Program(?:Arguments)?|PayloadType|(?:com\.apple|aps)[.-][\w.-]+)<\/key>/;
const AFTER_PROSE_KEY =
  /<key>(?:CFBundle(?:Display|Spoken|Type)?Name|\w+UsageDescription|NSHumanReadableCopyright|UIApplicationShortcutItem(?:Subt|T)itle|Payload(?:Description|DisplayName))<\/key>\s*$/;

const SETTINGS_PLIST: Vocabulary = {
  ...PLIST,
  holdsData: (name, tag, source) => name === 'string' && !follows(AFTER_PROSE_KEY, tag, source),
};

function follows(key: RegExp, { start }: StartTag, source: string): boolean {
  return key.test(source.slice(Math.max(start - 200, 0), start));
}

const HTML: Vocabulary = { namespace: 'html', spelling: XHTML };
const SVG: Vocabulary = { namespace: 'svg', spelling: XHTML };

const BY_NAMESPACE = new Map<string, Vocabulary>([
  ['http://www.w3.org/1999/xhtml', HTML],
  ['http://www.w3.org/2000/svg', SVG],
  ['http://www.w3.org/1998/Math/MathML', { namespace: 'mathml', spelling: XHTML }],
  ['http://docbook.org/ns/docbook', DOCBOOK],
]);

export function vocabularyOfNamespace(uri: string): Vocabulary | undefined {
  return BY_NAMESPACE.get(uri) ?? feedVocabularyOf(uri);
}

/** For a document that names no known namespace. */
export function vocabularyOfRoot(source: string, root: StartTag): Vocabulary {
  const prolog = source.slice(0, root.end);
  if (root.name === 'html') return HTML;
  if (root.name === 'svg') return SVG;
  if (root.name === 'rss') return RSS;
  if (root.name === 'feed' && /<entry[\s>]/.test(source)) return ATOM;
  if (root.name === 'plist') return SETTINGS_KEY.test(source) ? SETTINGS_PLIST : PLIST;
  if (root.name === 'root' && source.includes('<resheader ')) return RESX;
  if (root.name === 'resources' && ANDROID_RESOURCE.test(source)) return ANDROID_RESOURCES;
  if (/\/\/DTD DITA|DITAArchVersion/.test(prolog)) return DITA;
  return prolog.includes('//DTD DocBook') ? DOCBOOK : GENERIC;
}
