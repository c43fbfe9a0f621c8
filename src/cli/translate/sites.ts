import { readdir, readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { HeadingAnchors } from '../../formats/document.js';
import { extensionOf } from '../../formats/identify/file-names.js';
import { formatByExtension } from '../../formats/registry.js';
import type { Document } from './find-documents.js';
import type { RunOptions } from './job-options.js';

const HUGO_SETTINGS = /^hugo\.(?:toml|ya?ml|json)$/;
/** Hugo's older name for the file is many another program's too, so its content must tell. */
const ANY_SETTINGS = /^config\.(?:toml|ya?ml|json)$/;
const HUGO_SETTING = /^\s*"?baseURL"?\s*[:=]/im;
const OTHER_SETTINGS = /^(?:mkdocs\.ya?ml|docusaurus\.config\.\w+|book\.toml|_config\.ya?ml)$/;

/** Tells which generator builds a page, by the nearest settings above it in its repository. */
export class Sites {
  private readonly styles = new Map<string, Promise<HeadingAnchors | undefined>>();

  /** The job's `headingAnchors`, else that of a Markdown page's site. Undefined leaves it to the page. */
  async anchorsFor({ path, realPath }: Document, options: RunOptions): Promise<HeadingAnchors | undefined> {
    if (options.headingAnchors) return options.headingAnchors;
    const isPage = formatByExtension(extensionOf(basename(path)))?.id === 'markdown';
    return isPage ? this.styleAbove(realPath) : undefined;
  }

  private styleAbove(path: string): Promise<HeadingAnchors | undefined> {
    if (dirname(path) === path) return Promise.resolve(undefined);
    const folder = dirname(path);
    if (!this.styles.has(folder)) this.styles.set(folder, this.styleIn(folder));
    return this.styles.get(folder)!;
  }

  private async styleIn(folder: string): Promise<HeadingAnchors | undefined> {
    const names = await list(folder);
    if (names.some((name) => OTHER_SETTINGS.test(name))) return 'html';
    // Hugo builds only its content, and the README beside that is read on GitHub.
    if (basename(folder).startsWith('content') && (await isHugoSite(dirname(folder)))) return 'hugo';
    return names.includes('.git') ? undefined : this.styleAbove(folder);
  }
}

async function isHugoSite(root: string): Promise<boolean> {
  for (const folder of [root, join(root, 'config', '_default')]) {
    for (const name of await list(folder)) {
      if (HUGO_SETTINGS.test(name)) return true;
      if (!ANY_SETTINGS.test(name)) continue;
      if (HUGO_SETTING.test(await readFile(join(folder, name), 'utf8').catch(() => ''))) return true;
    }
  }
  return false;
}

function list(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}
