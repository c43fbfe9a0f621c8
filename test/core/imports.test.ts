import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import ts from 'typescript';

type Graph = Map<string, string[]>;

const files = ['src', 'providers']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((name) => join(root, name)))
  .filter((file) => /\.tsx?$/.test(file));
const withoutExtension = (file: string) => file.replace(/\.(js|tsx?)$/, '');

/** Imports of types and `import()` count too. */
const imports: Graph = new Map(
  files.map((file) => [
    withoutExtension(file),
    ts
      .preProcessFile(readFileSync(file, 'utf8'))
      .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
      .map(({ fileName }) => withoutExtension(join(dirname(file), fileName))),
  ]),
);

function circlesIn(graph: Graph) {
  const circles: string[] = [];
  const visited = new Set<string>();
  function visit(node: string, path: string[]) {
    if (path.includes(node)) circles.push([...path.slice(path.indexOf(node)), node].join(' → '));
    if (visited.has(node)) return;
    visited.add(node);
    for (const next of new Set(graph.get(node))) visit(next, [...path, node]);
  }
  for (const node of graph.keys()) visit(node, []);
  return circles;
}

test('the search finds a circle', () => {
  expect(imports.get('src/app')).toContain('src/app/build');
  expect(circlesIn(new Map(Object.entries({ a: ['b'], b: ['c'], c: ['b'] })))).toEqual(['b → c → b']);
});

test('no files import each other in a circle', () => {
  expect(circlesIn(imports)).toEqual([]);
});

test('no top-level folders import each other in a circle', () => {
  const folderOf = (file: string) => file.replace(/^src\//, '').split('/')[0];
  const folders: Graph = new Map();
  for (const [file, targets] of imports) {
    const folder = folderOf(file);
    const others = targets.map(folderOf).filter((other) => other !== folder);
    folders.set(folder, [...(folders.get(folder) ?? []), ...others]);
  }

  expect(circlesIn(folders)).toEqual([]);
});
