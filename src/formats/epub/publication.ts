import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import { GatewayError } from '../../core/errors.js';
import { canonicalLanguage } from '../../core/languages.js';
import { type ListedElement, listElements } from '../xml/list-elements.js';
import { type Archive, notOfFormat } from '../zip/archive.js';
import { inEntry } from '../zip/refusals.js';

export const EXPECTED = 'an EPUB';
const CONTAINER = 'META-INF/container.xml';
const ENCRYPTION = 'META-INF/encryption.xml';
/** These only scramble a font with the book's identifier: https://www.w3.org/TR/epub-33/#sec-font-obfuscation */
const OBFUSCATIONS = ['http://www.idpf.org/2008/embedding', 'http://ns.adobe.com/pdf/enc#RC'];

export interface Resource {
  name: string;
  mediaType: string;
  inSpine: boolean;
}

/** What a package document says of its book. */
export interface Publication {
  name: string;
  source: string;
  elements: ListedElement[];
  /** The first that it states. */
  language: string | undefined;
  /** The spine in reading order, and then the rest of the manifest. */
  resources: Resource[];
}

/** A book has one publication, or one for each of its renditions. */
export async function readPublications(archive: Archive): Promise<Publication[]> {
  if (!archive.has(CONTAINER)) throw notOfFormat(EXPECTED, `it has no ${CONTAINER}`);
  if (archive.has(ENCRYPTION)) refuseDrm(await elementsOf(archive, ENCRYPTION));
  const paths = (await elementsOf(archive, CONTAINER))
    .filter(({ name, attribute }) => name === 'rootfile' && attribute('media-type') !== 'application/pdf')
    .flatMap(({ attribute }) => attribute('full-path') ?? []);
  if (paths.length === 0) throw notOfFormat(EXPECTED, `its ${CONTAINER} names no package document`);

  const publications: Publication[] = [];
  for (const name of new Set(paths.map((path) => resolve(archive, '', path)))) {
    const source = await archive.readXml(name);
    const elements = inEntry(name, () => listElements(source));
    const stated = elements.find((element) => element.name.toLowerCase() === 'language');
    const language = stated && canonicalLanguage(source.slice(stated.tag.end, stated.contentEnd).trim());
    publications.push({ name, source, elements, language, resources: resourcesOf(archive, name, elements) });
  }
  return publications;
}

async function elementsOf(archive: Archive, name: string): Promise<ListedElement[]> {
  const source = await archive.readXml(name);
  return inEntry(name, () => listElements(source));
}

function refuseDrm(encryption: readonly ListedElement[]): void {
  const encrypted = encryption.filter(({ name }) => name === 'EncryptedData');
  const obfuscated = encryption.filter(
    ({ name, attribute }) => name === 'EncryptionMethod' && OBFUSCATIONS.includes(attribute('Algorithm') ?? ''),
  );
  if (obfuscated.length >= encrypted.length) return;
  const message = 'The book is protected by DRM, so its text cannot be read. Translate a copy that has none.';
  throw new GatewayError('unsupported_format', message, { field: 'text' });
}

function resourcesOf(archive: Archive, packageName: string, elements: readonly ListedElement[]): Resource[] {
  const named = (wanted: string): ListedElement[] => elements.filter(({ name }) => name === wanted);
  const spine = new Map(named('itemref').map(({ attribute }, index) => [attribute('idref'), index]));
  const positionOf = ({ attribute }: ListedElement): number => spine.get(attribute('id')) ?? Number.MAX_SAFE_INTEGER;
  return named('item')
    .sort((one, other) => positionOf(one) - positionOf(other))
    .map(({ attribute }) => ({
      name: resolve(archive, posix.dirname(packageName), attribute('href') ?? ''),
      mediaType: attribute('media-type')?.trim().toLowerCase() ?? '',
      inSpine: spine.has(attribute('id')),
    }));
}

/** An `href` is a URL, though many books write a file's name as it is, and macOS stores its accents apart. */
function resolve(archive: Archive, folder: string, href: string): string {
  const path = unescape(href.replace(/#.*/s, ''));
  const names = [path, href, path.normalize('NFC'), path.normalize('NFD')].map((each) =>
    posix.join(each.startsWith('/') ? '/' : `/${folder}`, each).slice(1),
  );
  return names.find((name) => archive.has(name)) ?? names[0]!;
}
