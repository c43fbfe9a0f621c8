import { attributeOf, type StartTag, wordSet } from '../kit/tags.js';
import { AROUND_HTML, XML } from './syntaxes.js';
import type { Vocabulary } from './vocabulary.js';

// Feeds and metadata are mostly identifiers, flags and names, and gain more every year. So their prose is listed.

function withProse(names: string, holdsData?: Vocabulary['holdsData']): Vocabulary {
  return { spelling: XML, aroundHtml: AROUND_HTML, skipped: wordSet('script style'), prose: wordSet(names), holdsData };
}

/** For an extension that is not listed below. These names mean the same in nearly all. */
export const EXTENSION = withProse('abstract caption description subtitle summary title');

export const RSS = withProse(
  'category copyright description source title',
  // With a domain, a category is a key in somebody's taxonomy.
  (name, tag) => name === 'category' && attributeOf(tag, 'domain') !== undefined,
);

/** Content of any other type is data or Base64: https://www.rfc-editor.org/rfc/rfc4287#section-4.1.3.3 */
function holdsAtomData(name: string, tag: StartTag): boolean {
  const isText = /^(?:text|x?html|text\/(?:plain|html)|application\/xhtml\+xml)$/i;
  return (
    name === 'content' && (!isText.test(attributeOf(tag, 'type') ?? 'text') || attributeOf(tag, 'mode') === 'base64')
  );
}

export const ATOM: Vocabulary = {
  ...withProse('content copyright rights subtitle summary tagline title', holdsAtomData),
  proseAttributes: new Map([
    ['category', 'label'],
    ['link', 'title'],
  ]),
};

const MEDIA_RSS: Vocabulary = {
  ...withProse('comment copyright description keywords text title'),
  proseAttributes: new Map([['category', 'label']]),
};

const DUBLIN_CORE = withProse('abstract alternative description rights subject tableofcontents title', (_, tag) =>
  tag.attributes.some(({ name }) => name === 'xsi:type' || name === 'rdf:datatype'),
);

/** By the namespace without its scheme, in lower case: publishers spell these in many ways. */
const BY_NAMESPACE: [start: string, vocabulary: Vocabulary][] = [
  ['www.w3.org/2005/atom', ATOM],
  ['purl.org/atom/ns', ATOM],
  ['purl.org/rss/1.0/modules/content', withProse('encoded')],
  ['purl.org/rss/1.0', withProse('description title')],
  ['my.netscape.com/rdf/simple', RSS],
  ['purl.org/dc/', DUBLIN_CORE],
  ['www.itunes.com/dtds/podcast', withProse('keywords subtitle summary title')],
  ['search.yahoo.com/mrss', MEDIA_RSS],
  ['prismstandard.org/namespaces/', withProse('alternatetitle copyright keyword section subtitle teaser')],
  ['podcastindex.org/namespace', withProse('funding soundbite trailer')],
  ['www.w3.org/1999/02/22-rdf-syntax-ns', withProse('')],
  ['www.w3.org/2000/01/rdf-schema', withProse('comment label')],
  ['www.w3.org/2004/02/skos/core', withProse('altlabel definition example note preflabel scopenote')],
  ['www.idpf.org/2007/opf', withProse('')],
  ['www.opengis.net/kml', withProse('description name snippet')],
  ['www.topografix.com/gpx', withProse('cmt desc name text')],
];

export function feedVocabularyOf(namespace: string): Vocabulary | undefined {
  const address = namespace.toLowerCase().replace(/^https?:\/\//, '');
  return BY_NAMESPACE.find(([start]) => address.startsWith(start))?.[1];
}
