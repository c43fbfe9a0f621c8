import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { ByteSource } from '../../core/byte-source.js';
import type { DocumentOptions } from '../document.js';
import { Archive, notOfFormat } from '../zip/archive.js';
import type { Part } from '../zip/join-parts.js';
import { inEntry } from '../zip/refusals.js';
import { PartReading } from './part-reading.js';
import { parseXml, type TreeOptions, type XmlElement } from './xml-tree.js';

const CONTENT_TYPES = '[Content_Types].xml';
/** Each kind of file, by the content type of its main part. Templates and macro-enabled files are among them. */
const KINDS = {
  docx: { what: 'a Word document', mainType: /wordprocessingml|ms-word/ },
  pptx: { what: 'a PowerPoint presentation', mainType: /presentationml|ms-powerpoint/ },
  xlsx: { what: 'an Excel workbook', mainType: /(?:spreadsheetml|ms-excel).*\+xml/ },
};

export interface Relationship {
  id: string;
  /** The last step of its type, such as `header`, which is the same in strict files. */
  type: string;
  /** The part's name in the archive. */
  target: string;
}

/** A Word, PowerPoint or Excel file: an archive whose parts have content types and lead to one another. */
export class OfficePackage {
  /** The document, presentation or workbook. */
  main = '';
  private readonly held = { elements: 0, pieces: 0 };
  /** By a part's name with its leading slash, or by an extension, in lower case. */
  private readonly types = new Map<string, string>();

  private constructor(readonly archive: Archive) {}

  static async open(source: ByteSource, format: keyof typeof KINDS): Promise<OfficePackage> {
    const { what, mainType } = KINDS[format];
    const file = new OfficePackage(await Archive.open(source, what));
    if (!file.archive.has(CONTENT_TYPES)) throw notOfFormat(what, 'it is a zip archive of another kind');
    for (const type of await file.list(CONTENT_TYPES)) {
      const key = type.attribute('PartName') ?? type.attribute('Extension') ?? '';
      file.types.set(unescape(key).toLowerCase(), type.attribute('ContentType') ?? '');
    }
    const main = (await file.relationships('')).find(({ type }) => type === 'officeDocument');
    if (!main) throw notOfFormat(what, 'its main part is missing');
    file.main = main.target;
    const type = file.contentType(file.main);
    const other = Object.values(KINDS).find((kind) => kind.mainType.test(type));
    if (!mainType.test(type)) throw notOfFormat(what, `it is ${other?.what ?? 'an Office file of another kind'}`);
    return file;
  }

  contentType(name: string): string {
    const key = unescape(name).toLowerCase();
    return this.types.get(`/${key}`) ?? this.types.get(key.slice(key.lastIndexOf('.') + 1)) ?? '';
  }

  /** Those of a part, or with '' of the file itself, that lead to parts that exist. */
  async relationships(name: string): Promise<Relationship[]> {
    const folder = posix.dirname(name);
    const listing = posix.join(folder, '_rels', `${posix.basename(name)}.rels`);
    if (!this.archive.has(listing)) return [];
    return (await this.list(listing)).flatMap((relationship) => {
      if (relationship.attribute('TargetMode') === 'External') return [];
      const path = posix.resolve('/', folder, (relationship.attribute('Target') ?? '').replaceAll('\\', '/')).slice(1);
      const target = [path, unescape(path)].find((spelling) => this.archive.has(spelling));
      const type = posix.basename(relationship.attribute('Type') ?? '');
      return target ? [{ id: relationship.attribute('Id') ?? '', type, target }] : [];
    });
  }

  /** The parts that can be reached from `name` by relationships of these types, each once, depth first. */
  async reach(name: string, types: ReadonlySet<string>, seen = new Set([name.toLowerCase()])): Promise<Relationship[]> {
    const reached: Relationship[] = [];
    const pending = (await this.relationships(name)).reverse();
    for (let next = pending.pop(); next; next = pending.pop()) {
      if (!types.has(next.type) || seen.has(next.target.toLowerCase())) continue;
      seen.add(next.target.toLowerCase());
      reached.push(next);
      for (const further of (await this.relationships(next.target)).reverse()) pending.push(further);
    }
    return reached;
  }

  /** Its elements count towards the file's limit, less those that `take` takes. */
  async parse(name: string, take?: TreeOptions['take']): Promise<XmlElement> {
    const source = await this.archive.readXml(name);
    return inEntry(name, () => parseXml(source, { take, held: this.held }));
  }

  async readPart(
    name: string,
    options: DocumentOptions,
    read: (reading: PartReading, root: XmlElement) => void,
  ): Promise<Part> {
    const root = await this.parse(name);
    return inEntry(name, () => {
      const reading = new PartReading(root.source, options, this.held);
      read(reading, root);
      return { name, source: root.source, document: reading.finish() };
    });
  }

  /** The root's children, which are not kept and so do not count. */
  private async list(name: string): Promise<readonly XmlElement[]> {
    const source = await this.archive.readXml(name);
    return inEntry(name, () => parseXml(source, { held: { ...this.held } })).children;
  }
}
