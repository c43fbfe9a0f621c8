import { readdirSync, readFileSync } from 'node:fs';

/** The licences of the packages in an esbuild bundle, which ask to travel with their code. */
export function licencesOf({ inputs }) {
  const folders = Object.keys(inputs).flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const notices = [...new Set(folders)].flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
  );
  return notices.join('\n\n');
}
