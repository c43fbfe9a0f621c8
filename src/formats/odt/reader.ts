import type { DocumentOptions, DocumentWarning } from '../document.js';
import type { BinaryReader } from '../format.js';
import { Contexts } from '../kit/contexts.js';
import { readSpliced, type SplicedDocument } from '../kit/spliced-document.js';
import { attributeOf } from '../kit/tags.js';
import { Archive, notOfFormat } from '../zip/archive.js';
import { inArchive, joinParts, type Part } from '../zip/join-parts.js';
import { inEntry, passwordProtected } from '../zip/refusals.js';
import { followTarget, type Writing, writingOf } from './follow-target.js';
import { mergeSpans } from './merge-spans.js';
import { readText } from './read-text.js';
import { scanOdf } from './scan-odf.js';
import { Styles } from './styles.js';

const EXPECTED = 'an OpenDocument text';
const MANIFEST = 'META-INF/manifest.xml';
const TEXT = /^application\/vnd\.oasis\.opendocument\.text(?:-template|-master|-web)?$/;
const CHART = 'application/vnd.oasis.opendocument.chart';
const OTHER_DOCUMENT = /\.opendocument\.(?:spreadsheet|presentation|graphics)|\.oleobject$/;

export const read: BinaryReader = async (bytes, options) => {
  const archive = await Archive.open(bytes, EXPECTED);
  const types = await readManifest(archive);
  const type = archive.has('mimetype') ? String(await archive.read('mimetype')).trim() : types.get('/');
  if (!TEXT.test(type ?? '')) {
    throw notOfFormat(
      EXPECTED,
      `it is ${type?.includes('opendocument') ? 'an OpenDocument file' : 'a zip archive'} of another kind`,
    );
  }

  let known: Writing | undefined;
  const writing = (): Writing => (known ??= writingOf(options.from, joined.segments));
  const parts = await readFolder(archive, '', options, writing, false);
  const warnings: DocumentWarning[] = [];
  for (const [path, embedded] of types) {
    const isDocument = path !== '/' && path.endsWith('/') && archive.has(`${path}content.xml`);
    if (isDocument && (embedded === CHART || TEXT.test(embedded))) {
      parts.push(...(await readFolder(archive, path, options, writing, embedded === CHART)));
    } else if (OTHER_DOCUMENT.test(embedded)) {
      const message = 'An embedded spreadsheet, drawing or other object was left as it is. Translate it by itself.';
      warnings.push({ code: 'embedded_object_kept', message, section: path });
    }
  }
  const joined = joinParts(parts, warnings);
  return inArchive(archive, joined);
};

/** The media type of each entry and folder. */
async function readManifest(archive: Archive): Promise<Map<string, string>> {
  const types = new Map<string, string>();
  if (!archive.has(MANIFEST)) return types;
  const source = await archive.readXml(MANIFEST);
  inEntry(MANIFEST, () =>
    scanOdf(source, {
      enter(tag) {
        if (tag.name === 'manifest:encryption-data') throw passwordProtected();
        const path = attributeOf(tag, 'manifest:full-path');
        if (path) types.set(path, attributeOf(tag, 'manifest:media-type') ?? '');
      },
      leave() {},
    }),
  );
  return types;
}

/** The entries of one document, in reading order. An embedded document has the same ones in a folder. */
async function readFolder(
  archive: Archive,
  folder: string,
  options: DocumentOptions,
  writing: () => Writing,
  isChart: boolean,
): Promise<Part[]> {
  async function readEntry(name: string, styles: Styles): Promise<Part> {
    const original = await archive.readXml(name);
    const contexts = new Contexts();
    function readAll(document: SplicedDocument): void {
      readText(document, contexts);
      if (options.updateLang !== false) followTarget(document, writing, isChart);
    }
    return inEntry(name, () => {
      const source = mergeSpans(original, styles);
      const document = readSpliced(source, options, { read: readAll, findContexts: () => contexts });
      // Its lines and columns are those of the merged text, which nobody has.
      return { name, source, document: Object.assign(document, { placeOf: () => ({}) }) };
    });
  }
  const readIfThere = async (name: string, styles: Styles): Promise<Part[]> =>
    archive.has(name) ? [await readEntry(name, styles)] : [];

  const common = new Styles();
  const headers = await readIfThere(`${folder}styles.xml`, common);
  const body = await readEntry(`${folder}content.xml`, new Styles(common));
  return [body, ...headers, ...(await readIfThere(`${folder}meta.xml`, new Styles()))];
}
