import { basename, dirname, extname, join, normalize, sep } from 'node:path';
import { withTranslatedExtension } from '../../../core/translated-name.js';
import { UsageError } from '../../errors.js';

const PLACEHOLDER = /\{(?:lang|path)\}/g;

/** Where `--out` puts each result. */
export class Layout {
  /** The deepest folder that holds every output, and so the manifest. */
  readonly folder: string;
  readonly isPattern: boolean;
  /** From `folder` on. */
  private readonly pattern: string;

  constructor(readonly out: string) {
    if (out === '') throw new UsageError('--out is empty. Name a folder.');
    const unknown = /\{(?!(?:lang|path)\})\w+\}/.exec(out)?.[0];
    if (unknown) throw new UsageError(`--out knows {lang} and {path}, but not ${unknown}.`);
    const start = out.search(PLACEHOLDER);
    this.isPattern = start >= 0;
    const rest = this.isPattern ? out.slice(out.lastIndexOf(sep, start) + 1) : '{lang}';
    if (rest.split(sep).includes('..') || rest.split('{path}').length > 2) {
      throw new UsageError('--out may have {path} only once, and ".." only before {lang} and {path}.');
    }
    this.folder = this.isPattern ? dirname(`${out.slice(0, start)}x`) : out;
    const namesFile = rest.includes('{path}') || (!rest.endsWith(sep) && extname(basename(rest)) !== '');
    this.pattern = namesFile ? normalize(rest).replace(/\/$/, '') : join(rest, '{path}');
  }

  get hasPath(): boolean {
    return this.pattern.includes('{path}');
  }

  /** The result's path from `folder` on. */
  outputOf(language: string, relativePath: string): string {
    const path = withTranslatedExtension(relativePath);
    return normalize(this.pattern.replace(PLACEHOLDER, (name) => (name === '{lang}' ? language : path)));
  }

  /** Whether some source's result would go to this path, given from `folder` on. */
  couldHold(language: string, output: string): boolean {
    const [before, after] = this.pattern.replaceAll('{lang}', language).split('{path}') as [string, string?];
    if (after === undefined) return output === before;
    return !output.startsWith(`..${sep}`) && output.startsWith(before) && output.endsWith(after);
  }
}
