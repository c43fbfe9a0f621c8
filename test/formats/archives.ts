import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SaxesParser } from 'saxes';
import { sourceOfBytes } from '../../src/core/byte-source.js';
import type { DocumentOptions } from '../../src/formats/document.js';
import type { BinaryReader } from '../../src/formats/format.js';
import { unzip } from '../support/zip.js';
import { echo, type Engine, mirroring, shout } from './engines.js';

export function archivesFor(read: BinaryReader) {
  const open = (file: Buffer, options: DocumentOptions = {}) => read(sourceOfBytes(file), options);
  async function translateFile(file: Buffer, engine: Engine = shout, target = 'es', options?: DocumentOptions) {
    const document = await open(file, options);
    const pieces: Uint8Array[] = [];
    for await (const piece of document.assemble(document.segments.map(engine), target)) {
      pieces.push(piece instanceof Uint8Array ? piece : file.subarray(piece.start, piece.end));
    }
    return Buffer.concat(pieces);
  }
  return { open, translateFile };
}

export const entryOf = (file: Buffer, name: string) => String(unzip(file).get(name));

export interface Element {
  name: string;
  attributes: Record<string, string>;
}

/** Goes through XML without the product's code, and throws if it is not well formed. `path` has the open elements. */
export function walk(source: string, enter: (path: Element[]) => void, text: (text: string, path: Element[]) => void) {
  const path: Element[] = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => path.push({ name, attributes }) && enter(path));
  parser.on('closetag', () => path.pop());
  parser.on('text', (characters) => path.length > 0 && text(characters, path));
  parser.on('cdata', (characters) => text(characters, path));
  parser.write(source).close();
}

/** What an independent reader finds in one entry. */
export class Seen {
  /** Visible text, with any white space as one space. */
  text = '';
  /** Each stretch of letters with what formats it. */
  formatted: [letters: string, format: string][] = [];
  /** Text and objects that must not change. */
  kept: string[] = [];

  show(text: string, format = '') {
    const folded = text.replaceAll('\xAD', '').replace(/\s+/g, ' ');
    this.text += this.text.endsWith(' ') ? folded.trimStart() : folded;
    const [letters, last] = [folded.replaceAll(' ', ''), this.formatted.at(-1)];
    if (last?.[1] === format) last[0] += letters;
    else if (letters) this.formatted.push([letters, format]);
  }
}

interface Subject {
  format: string;
  read: BinaryReader;
  generated: Buffer;
  seenIn(file: Buffer): Map<string, Seen>;
  /** The entries that state a language or a direction, and so may change without having text. */
  followsTarget: RegExp;
}

/** What holds for every file of a format: for a generated one, and with FORMATS_DIR for real ones. */
export function testSamples({ format, read, generated, seenIn, followsTarget }: Subject) {
  const { translateFile } = archivesFor(read);
  const folder = process.env.FORMATS_DIR && join(process.env.FORMATS_DIR, format);
  const samples = folder ? readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))] as const) : [];

  describe.each([['a generated file', generated] as const, ...samples])('%s', (_, file) => {
    const before = seenIn(file);

    test.each(['es', 'ar'])('echoed into %s keeps its text, and every entry without text', async (target) => {
      const result = await translateFile(file, echo, target);

      expect(seenIn(result)).toEqual(before);
      const [entries, results] = [unzip(file), unzip(result)];
      expect([...results.keys()]).toEqual([...entries.keys()]);
      const changed = [...entries.keys()].filter((name) => !entries.get(name)!.equals(results.get(name)!));
      expect(changed.filter((name) => !before.get(name)?.text.trim() && !followsTarget.test(name))).toEqual([]);
    });

    test('echoed with its languages left alone is the same file', async () => {
      expect((await translateFile(file, echo, 'ar', { updateLang: false })).equals(file)).toBe(true);
    });

    test('upper-cased has no text left, and the same formatting on it', async () => {
      const after = seenIn(await translateFile(file, shout, 'es', { protectPlaceholders: false }));

      const inCapitals = ({ text, formatted, kept }: Seen) => ({
        text: text.toUpperCase(),
        formatted: formatted.map(([letters, look]) => [letters.toUpperCase(), look]),
        kept,
      });
      for (const [name, seen] of before) {
        expect({ name, ...inCapitals(after.get(name)!) }).toEqual({ name, ...inCapitals(seen) });
        expect([name, after.get(name)!.text.match(/\S*\p{Ll}\S*/gu)]).toEqual([name, null]);
      }
    });

    test('loses no letter, format or object when an engine moves the words and marks', async () => {
      const tally = (seen: Map<string, Seen>) =>
        [...seen.values()].map(({ formatted, kept }) => {
          const counts: Record<string, number> = {};
          for (const [letters, look] of formatted) counts[look] = (counts[look] ?? 0) + letters.length;
          return { counts, kept: kept.toSorted() };
        });

      expect(tally(seenIn(await translateFile(file, mirroring)))).toEqual(tally(before));
    });
  });
}
