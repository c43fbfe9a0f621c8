import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Slugger from 'github-slugger';
import MarkdownIt from 'markdown-it';

const PAGES = [
  ...readdirSync('.'),
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((name) => join('docs', name)),
].filter((name) => name.endsWith('.md'));

function readPage(path: string) {
  const tokens = new MarkdownIt().parse(readFileSync(path, 'utf8'), {});
  const slugger = new Slugger();
  const headings = tokens.filter((_, index) => tokens[index - 1]?.type === 'heading_open');
  return {
    anchors: headings.map(({ children }) => slugger.slug(children!.map(({ content }) => content).join(''))),
    links: tokens
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
      .map(String)
      .filter((link) => !/^[a-z]+:/.test(link)),
  };
}

const pages = new Map(PAGES.map((path) => [path, readPage(path)]));

test('every link in the manual leads to a file, and to a heading if it names one', () => {
  const broken = [...pages].flatMap(([path, { links }]) =>
    links
      .filter((link) => {
        const [file, anchor] = link.split('#');
        const target = file ? join(dirname(path), file) : path;
        return !existsSync(target) || (anchor && !pages.get(target)?.anchors.includes(anchor));
      })
      .map((link) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('no page holds what a merge conflict leaves behind', () => {
  expect(PAGES.filter((path) => /^(<{7}|(> ?){7}|\|? ?={7})/m.test(readFileSync(path, 'utf8')))).toEqual([]);
});
