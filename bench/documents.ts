import { readdirSync, readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { outlineOf } from '../test/support/readable-text.js';

export interface Page {
  name: string;
  html: string;
  /** Its text nodes and read attributes, from parse5's tree and not from the gateway's extractor. */
  texts: string[];
}

/** Every .html file in a folder and below it. */
export function readPages(folder: string): Page[] {
  const names = (readdirSync(folder, { recursive: true }) as string[])
    .filter((name) => extname(name) === '.html')
    .sort();
  if (names.length === 0) throw new Error(`There is no .html file in ${folder}.`);
  return names.map((name) => {
    const html = readFileSync(join(folder, name), 'utf8');
    const texts = outlineOf(html, 'html').readable.map((text) => text.replace(/\s+/g, ' ').trim());
    return { name, html, texts: texts.filter((text) => /\p{L}/u.test(text)) };
  });
}

/** Distinct English sentences of ordinary length. */
export function sentencesOf(pages: Page[]): string[] {
  const sentences = pages.flatMap(({ texts }) =>
    texts.flatMap((text) => text.match(/(?<=^|\. )[A-Z][a-z, ]{40,100}\./g) ?? []),
  );
  return [...new Set(sentences)];
}

export function largestBy(pages: Page[], size: (page: Page) => number): Page {
  return pages.reduce((best, page) => (size(page) > size(best) ? page : best));
}

/**
 * Writes documents whose segments are all distinct, from the pages' own words at their own frequencies. Words in
 * random order compress worse than prose, so what is measured of storage errs on the high side.
 */
export function documentWriter(pages: Page[]) {
  const words = pages.flatMap(({ texts }) => texts.flatMap((text) => text.match(/\p{L}+(?:’\p{L}+)?/gu) ?? []));
  let seed = 1;
  const below = (limit: number) => (seed = (seed * 48271) % 2147483647) % limit;
  const phrase = (least: number, most: number) =>
    Array.from({ length: least + below(most - least) }, () => words[below(words.length)]).join(' ');
  const sentence = () => `The ${phrase(8, 24)}.`;
  const paragraph = (write = sentence) => Array.from({ length: 1 + below(5) }, write).join(' ');
  const link = () =>
    `<a href="/wiki/${phrase(1, 3).replaceAll(' ', '_')}#s${below(1e6)}" class="reference">${phrase(1, 4)}</a>`;
  const linked = () => (below(2) ? `The ${phrase(3, 10)} ${link()} ${phrase(3, 10)}.` : sentence());
  const blocks = {
    text: () => `${paragraph()}\n\n`,
    xml: () =>
      `  <row id="${below(1e9)}">\n    <name>${phrase(3, 7)}</name>\n    <note>${paragraph()}</note>\n  </row>\n`,
    html: () =>
      `<section id="s${below(1e9)}" class="entry">\n  <h2 class="title">${phrase(3, 7)}</h2>\n  <p>${paragraph(linked)}</p>\n` +
      `  <ul class="links">\n    <li>${link()}</li>\n  </ul>\n</section>\n`,
  };
  const frames = {
    text: ['', ''],
    xml: ['<rows>\n', '</rows>\n'],
    html: ['<!doctype html>\n<html lang="en"><body>\n', '</body></html>\n'],
  };

  return {
    below,
    phrase,
    sentence,
    paragraph,
    /** Of at most `bytes`, and within one block of it. */
    document(format: keyof typeof blocks, bytes: number): Buffer {
      const [opening, closing] = frames[format];
      const buffer = Buffer.allocUnsafe(bytes);
      let length = buffer.write(opening);
      for (
        let block = blocks[format]();
        length + Buffer.byteLength(block) + closing.length <= bytes;
        block = blocks[format]()
      ) {
        length += buffer.write(block, length);
      }
      return buffer.subarray(0, length + buffer.write(closing, length));
    },
  };
}

export type Writer = ReturnType<typeof documentWriter>;
