import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { endedBy } from '../support/lifetime.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { createWorkspace } from './workspace.js';

const shared = sharedGateway({ main: {} });
const keep = endedBy(afterEach);

test("a site's settings choose its anchors, and a translated template is a .po file", async () => {
  shared.main.translate = (text) => text.replace('Tea', 'Mate');
  const workspace = await keep(
    createWorkspace({
      'in/blog/config.toml': 'baseURL = "/"\n',
      'in/blog/content/posts/a.md': '## Tea\n',
      'in/blog/README.md': '## Tea\n',
      'in/manual/mkdocs.yml': 'site_name: Manual\n',
      'in/manual/docs/a.md': '---\nweight: 1\n---\n## Tea\n',
      'in/app.pot': 'msgid "Tea"\nmsgstr ""\n',
    }),
  );
  const translate = (flags = '') =>
    workspace.start(`translate in --url ${shared.gateway.url} --from en --to es --out out${flags}`.split(' ')).ended;
  const read = (path: string) => readFile(workspace.path(join('out/es', path)), 'utf8');

  await translate();

  expect(await read('blog/content/posts/a.md')).toBe('## Mate {#tea}\n');
  expect(await read('blog/README.md')).toBe('## <a id="tea"></a>Mate\n');
  expect(await read('manual/docs/a.md')).toContain('## <a id="tea"></a>Mate\n');
  expect(await read('app.po')).toContain('msgstr "Mate"');
  expect((await translate(' --check')).stderr).toContain('Up to date: 4 files');
});
