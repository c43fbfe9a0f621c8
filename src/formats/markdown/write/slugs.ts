import { decodeHTML } from 'entities/decode';
import GithubSlugger, { slug } from 'github-slugger';
import { decode } from '../../kit/syntax.js';
import type { Inline } from '../parse/scan-inlines.js';
import { inlineSyntax } from './syntaxes.js';

/** The ids that site generators make from a heading. Docusaurus and mdBook make GitHub's. */
export type Slugs = Record<'github' | 'hugo' | 'mkdocs', string>;

const TEXT = inlineSyntax('');

/** Before repeats are numbered. The heading lies in `source` from `start` to `end`. */
export function slugsOf(source: string, start: number, end: number, inlines: readonly Inline[]): Slugs {
  let shown = '';
  let withoutEmoji = '';
  let images = 0;
  const add = (text: string, isEmoji = false): void => {
    if (images > 0) return;
    shown += text;
    if (!isEmoji) withoutEmoji += text;
  };
  for (const { kind, start: from, end: to } of inlines) {
    add(decode(source, start, from, TEXT).text);
    start = to;
    const written = source.slice(from, to);
    if (kind === 'image' || kind === 'imageEnd') images += kind === 'image' ? 1 : -1;
    else if (kind === 'code') add(written.replaceAll('`', '').trim());
    else if (kind === 'word' || kind === 'address' || kind === 'emoji') add(written, kind === 'emoji');
  }
  add(decode(source, start, end, TEXT).text);

  const inAscii = withoutEmoji.normalize('NFKD').replace(/[^\w \t\n-]/g, '');
  return {
    github: slug(shown),
    hugo: slug(shown.trim()).replace(/\p{M}/gu, ''),
    mkdocs: inAscii
      .trim()
      .toLowerCase()
      .replace(/[\s-]+/g, '-'),
  };
}

export function slugOfHtml(content: string): string {
  return slug(decodeHTML(content.replace(/<[^<>]*>/g, '')));
}

/** Numbers repeats as each generator does: `setup-1`, but `setup_1` in MkDocs. */
export class Repeats {
  private readonly github = new GithubSlugger();
  private readonly hugo = new GithubSlugger();
  private readonly mkdocs = new Map<string, number>();

  numberOnGitHub(id: string): string {
    return this.github.slug(id);
  }

  number({ github, hugo, mkdocs }: Slugs): Slugs {
    const count = this.mkdocs.get(mkdocs) ?? (mkdocs ? 0 : 1);
    this.mkdocs.set(mkdocs, count + 1);
    return {
      github: this.github.slug(github),
      hugo: this.hugo.slug(hugo || 'heading'),
      mkdocs: count > 0 ? `${mkdocs}_${count}` : mkdocs,
    };
  }
}
