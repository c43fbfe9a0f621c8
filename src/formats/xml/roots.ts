import { GatewayError } from '../../core/errors.js';
import type { StartTag } from '../kit/tags.js';

// Kinds of XML that are known by their root, and whose text is not ours to replace.

const BILINGUAL = new Map([
  ['tmx', 'a TMX translation memory'],
  ['TS', 'a Qt Linguist file'],
  ['martif', 'a TBX glossary'],
  ['tbx', 'a TBX glossary'],
]);

/** Each kind with its roots and, where those are common words, something else that the file must hold. */
const FOR_MACHINES: [kind: string, root: RegExp, sign?: RegExp][] = [
  ['a sitemap', /^(?:urlset|sitemapindex)$/],
  ['a Maven file', /^(?:project|settings|metadata)$/, /maven\.apache\.org|<modelVersion>|<artifactId>/],
  ['an Ant build file', /^project$/, /<target\s+name=/],
  ["an editor's project file", /^(?:project|module|projectDescription)$/, /<component\s+name=|<buildSpec>/],
  ['an MSBuild project', /^Project$/, /\/msbuild\/|\sSdk=|<(?:Property|Item)Group\b/],
  ['a NuGet package', /^package$/, /nuspec\.xsd/],
  ['an Android layout or manifest', /^(?!resources$)/, /\sxmlns:\w+=["']http:\/\/schemas\.android\.com\/apk\/res/],
  ['a schema', /^(?:schema|definitions|grammar)$/, /\/XMLSchema["']|\/wsdl\b|relaxng\.org/],
  ['an XSLT style sheet', /^(?:stylesheet|transform)$/, /\/XSL\/Transform/],
  ['a test report', /^(?:testsuites?|coverage)$/, /<testcase\b|\sline-rate=/],
  ['a part of a package', /^(?:container|Types|Relationships|assembly)$/, /opendocument|openxmlformats|asm\.v1/],
  [
    'a configuration file',
    /^(?:[Cc]onfiguration|[\w-]+-config(?:uration)?|beans|browserconfig|cross-domain-policy|fontconfig|ivy-module|persistence|phpunit|rsd|ruleset|web-app)$/,
  ],
];

export function localName(tag: StartTag): string {
  return tag.name.slice(tag.name.indexOf(':') + 1);
}

/** Translated in place, such a file would lose its sources and have its finished translations translated again. */
export function refuseBilingual(root: StartTag): void {
  if (localName(root) === 'xliff') {
    const message = 'This is an XLIFF file. Set "format" to "xliff" to have its missing translations filled in.';
    throw new GatewayError('format_required', message, { field: 'format' });
  }
  const kind = BILINGUAL.get(localName(root));
  if (!kind) return;
  throw new GatewayError(
    'unsupported_format',
    `This is ${kind}, which holds source texts beside their translations. Translating it as XML would overwrite both. Send the document that it was made from, or its source texts as an array.`,
  );
}

/** What the document is, if only programs read it. */
export function machineKindOf(source: string, root: StartTag): string | undefined {
  const name = localName(root);
  const opening = source.slice(root.start, root.end + 10_000);
  return FOR_MACHINES.find(([, roots, sign]) => roots.test(name) && (!sign || sign.test(opening)))?.[0];
}
