import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { Redis } from 'ioredis';
import { type Address, type CollectionRef, SOURCE } from '../../collections/cell.js';
import { collectionKey } from '../../collections/keys.js';
import { PAGE, type Snapshot } from '../../collections/snapshot.js';
import { fingerprint } from '../../core/fingerprint.js';
import { inPages } from '../../core/pages.js';
import type { Past } from '../../locale-files/origins.js';
import type { FileKind } from '../../messages/files/locale-file.js';
import { generalForm, type Message, pluralTypeOf } from '../../messages/message.js';
import { categoriesOf } from '../../messages/plurals.js';
import { decode, placeOf, type Settings } from '../catalog.js';

/** For one phrase in one locale. */
const MAX_FILES = 4;
const MAX_EXPIRED_TEXTS = 8;

/** What one file said of a phrase when it was last imported. */
export interface Said {
  /** From `fileIdOf`. */
  file: string;
  /** The fingerprint of the entry, and that in its origins file. */
  text: string;
  record?: string;
  /** That of its source text, in a file that holds one. */
  source?: string;
  /** The catalog's, once the file had said so. */
  version: number;
}

export interface Saying extends Omit<Said, 'version'> {
  id: string;
  locale: string;
  /** What files had said before. */
  earlier: readonly Said[];
}

/** A file is the same from whichever folder it is named. */
export function fileIdOf(name = ''): string {
  return fingerprint(name.split(/[\\/]/).at(-1));
}

/**
 * What a catalog remembers of the files that were imported into it: one hash, beside its versions. It is written just
 * after the import's version. If that write is lost, the catalog's history still keeps a file from undoing a correction.
 */
export class FileMemory {
  constructor(private readonly redis: Redis) {}

  /** For each id, the newest first. */
  async said(ref: CollectionRef, locale: string, ids: readonly string[]): Promise<Said[][]> {
    const values = ids.length > 0 ? await this.redis.hmget(keyOf(ref), ...ids.map((id) => `${locale} ${id}`)) : [];
    return values.map((value) =>
      (value?.split(',') ?? []).map((each) => {
        const [file, text, record, source, version] = each.split(' ');
        return {
          file: file!,
          text: text!,
          record: record || undefined,
          source: source || undefined,
          version: Number(version),
        };
      }),
    );
  }

  async remember(ref: CollectionRef, sayings: Iterable<Saying>, version: number): Promise<void> {
    for (const page of inPages(sayings, PAGE)) {
      const fields = page.flatMap(({ id, locale, earlier, ...said }) => {
        const all = [{ ...said, version }, ...earlier.filter(({ file }) => file !== said.file)].slice(0, MAX_FILES);
        return [
          `${locale} ${id}`,
          all.map((each) => [each.file, each.text, each.record, each.source, each.version].join(' ')).join(),
        ];
      });
      await this.redis.hset(keyOf(ref), ...fields);
    }
  }

  async past(snapshot: Snapshot<Settings>, locale: string, ids: readonly string[]): Promise<Map<string, Past>> {
    const found = new Map<string, Past>();
    for (const page of inPages(ids, PAGE)) {
      const said = await this.said(snapshot.ref, locale, page);
      const looks = page.map(async (id, index) => {
        const imported = said[index]!.map(({ text, record }) => ({ text, record }));
        found.set(id, { imported, revisions: await revisionsOf(snapshot, id, locale, said[index]![0]?.version) });
      });
      await Promise.all(looks);
    }
    return found;
  }

  /**
   * A file without origins may hold a machine's text whose version has expired. So the newest such texts leave a
   * fingerprint, when the cells at `addresses` are about to lose what they had before the version `oldest`.
   */
  async keepMachineTexts(oldest: Snapshot, addresses: readonly Address[]): Promise<void> {
    const translations = new Map(
      addresses.flatMap((each) => (each.locale === SOURCE ? [] : [[expiredField(each.locale, each.unit), each]])),
    );
    const keeping = [...translations].map(async ([field, address]) => {
      const expiring = (await oldest.history(address)).slice(1);
      const texts = expiring.flatMap(({ cell }) =>
        cell?.origin === 'machine' ? textFingerprint(address.locale, address.unit, decode(cell.value)) : [],
      );
      if (texts.length === 0) return;
      const earlier = (await this.redis.hget(keyOf(oldest.ref), field))?.split(' ') ?? [];
      await this.redis.hset(
        keyOf(oldest.ref),
        field,
        [...new Set([...texts, ...earlier])].slice(0, MAX_EXPIRED_TEXTS).join(' '),
      );
    });
    await Promise.all(keeping);
  }

  /** Whether a phrase had this text from a machine, in a version that has expired. */
  async wasMachineText({ ref, head }: Snapshot, locale: string, id: string, message: Message): Promise<boolean> {
    if (head.oldest === 1) return false;
    const texts = await this.redis.hget(keyOf(ref), expiredField(locale, id));
    return texts?.split(' ').includes(textFingerprint(locale, id, message)) ?? false;
  }

  /** The source locale's file of that kind, as it was last imported. */
  async model(ref: CollectionRef, kind: FileKind): Promise<Buffer | undefined> {
    const packed = await this.redis.hgetBuffer(keyOf(ref), `:model ${kind}`);
    return packed ? promisify(gunzip)(packed) : undefined;
  }

  async keepModel(ref: CollectionRef, kind: FileKind, bytes: Uint8Array): Promise<void> {
    await this.redis.hset(keyOf(ref), `:model ${kind}`, await promisify(gzip)(bytes));
  }

  /** The ids in each of the source locale's files, by namespace. Empty unless an import has had several such files. */
  async namespaces(ref: CollectionRef): Promise<Map<string, string[]>> {
    return new Map(JSON.parse((await this.redis.hget(keyOf(ref), ':namespaces')) ?? '[]') as [string, string[]][]);
  }

  /** A file that comes alone under a new name may be an earlier one that was renamed, so it makes no namespace. */
  async keepNamespaces(ref: CollectionRef, imported: ReadonlyMap<string, string[]>): Promise<void> {
    const known = await this.namespaces(ref);
    const kept = [...imported].filter(([name]) => name && (imported.size > 1 || known.has(name)));
    if (kept.length > 0)
      await this.redis.hset(keyOf(ref), ':namespaces', JSON.stringify([...new Map([...known, ...kept])]));
  }

  /** Whether a file with fallbacks in it was given out without an origins file. */
  async gaveFallbacks(ref: CollectionRef, locale: string): Promise<boolean> {
    return (await this.redis.hexists(keyOf(ref), `:fallbacks ${locale}`)) === 1;
  }

  async noteFallbacks(ref: CollectionRef, locale: string): Promise<void> {
    await this.redis.hset(keyOf(ref), `:fallbacks ${locale}`, '');
  }
}

export async function revisionsOf(
  snapshot: Snapshot<Settings>,
  id: string,
  locale: string,
  lastImport = 0,
): Promise<Past['revisions']> {
  const history = await snapshot.history({
    ...placeOf(id),
    locale: locale === snapshot.settings.sourceLocale ? SOURCE : locale,
  });
  return history.flatMap(({ version, cell }) =>
    cell ? { ...decode(cell.value), isRecent: cell.origin === 'machine' || version > lastImport } : [],
  );
}

function expiredField(locale: string, id: string): string {
  return `:expired ${locale} ${id}`;
}

/** The same whether or not a file spells out the forms that `other` serves. */
function textFingerprint(locale: string, id: string, { text, forms }: Message): string {
  return fingerprint(
    forms ? categoriesOf(locale, pluralTypeOf(id)).map((each) => forms[each] ?? generalForm(forms)) : text,
  );
}

function keyOf(ref: CollectionRef): string {
  return `${collectionKey(ref)}:files`;
}
