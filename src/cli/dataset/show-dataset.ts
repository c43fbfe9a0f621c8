import { withGateway, type GatewayFlags } from '../connect.js';
import { counted, print, printColumns, tell } from '../terminal.js';
import { writeKey } from './report.js';

export interface VersionFlags extends GatewayFlags {
  version?: number;
}

async function* pages<Page extends { nextCursor: string | null }>(
  read: (cursor?: string) => Promise<Page>,
): AsyncGenerator<Page> {
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page: Page = await read(cursor);
    yield page;
    cursor = page.nextCursor;
  }
}

export function listDatasets(flags: GatewayFlags): Promise<void> {
  return withGateway(flags, async ({ datasets }, signal) => {
    const rows = (await datasets.list({ signal })).map(({ name, version }) => [name, version]);
    printColumns(['Dataset', 'Version'], rows);
  });
}

export function showStatus(name: string, flags: VersionFlags): Promise<void> {
  return withGateway(flags, async ({ datasets }, signal) => {
    const { version, texts, coverage } = await datasets.get(name, { version: flags.version, signal });
    print(`${name}, version ${version}: ${counted(texts, 'text')} in names and descriptions.`);
    printColumns(
      ['Language', 'Covered', 'Missing', 'Cells', 'By people', 'By machine', 'Stale'],
      Object.entries(coverage).map(([id, { translated, missing, cells, person, machine, stale }]) => {
        const percent = texts === 0 ? 100 : Math.floor((100 * translated) / texts);
        return [id, `${percent}%`, missing, cells, person, machine, stale];
      }),
    );
  });
}

export function showStale(name: string, flags: VersionFlags & { language: string }): Promise<void> {
  const { language, version } = flags;
  return withGateway(flags, async ({ datasets }, signal) => {
    for await (const page of pages((cursor) =>
      datasets.cells(name, language, { stale: true, version, cursor, signal }),
    )) {
      for (const { resource, key, column, origin } of page.cells) {
        print(`${resource}: ${column} of ${writeKey(key)} (${origin})`);
      }
    }
  });
}

export function showVersions(name: string, flags: GatewayFlags): Promise<void> {
  return withGateway(flags, async ({ datasets }, signal) => {
    for await (const page of pages((cursor) => datasets.versions(name, { cursor, signal }))) {
      for (const { version, createdAt, note, languages } of page.versions) {
        const changes = Object.entries(languages).map(
          ([id, { added, changed, removed }]) => `${id} +${added} ~${changed} -${removed}`,
        );
        print([version, createdAt, note, ...changes].join('  '));
      }
    }
  });
}

export function showRows(name: string, resource: string, flags: VersionFlags & { language?: string }): Promise<void> {
  const { language, version } = flags;
  return withGateway(flags, async ({ datasets }, signal) => {
    for await (const page of pages((cursor) => datasets.rows(name, resource, { language, version, cursor, signal }))) {
      if (!page.stored) tell(`${page.resource} holds no text, so its rows are not stored.`);
      for (const row of page.rows) print(JSON.stringify(row));
    }
  });
}
