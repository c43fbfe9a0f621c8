import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TranspliceClient } from '../../src/client/index.js';
import { decodeFile, loadFormat } from '../../src/locale-files/open-file.js';
import { kindInPath } from '../../src/locale-files/paths.js';
import { sharedGateway } from '../support/shared-gateway.js';
import { CONSUMERS } from './consumers.js';

const { FORMATS_DIR } = process.env;

/** Each file with its locale, and the source locale's file if it needs one. */
const FILES = [
  ['po/all-cases.po', 'fr'],
  ['po/django-toolbar.ru.po', 'ru'],
  ['po/drupal-cp1251.po', 'ru'],
  ['po/wtforms.ar.po', 'ar'],
  ['po/wtforms.pot', 'en'],
  ['json/comments.jsonc', 'en'],
  ['json/excalidraw.en.json', 'en'],
  ['arb/example_en.arb', 'en'],
  ['arb/gallery_en.arb', 'en'],
  ['arb/gallery_ru.arb', 'ru', 'arb/gallery_en.arb'],
  ['xliff/angular-1.2.xlf', 'en'],
  ['xliff/angular-2.0.xlf', 'en'],
  ['xliff/oasis-everything-core.xlf', 'fr'],
  ['xliff/oasis-translate-flags.xlf', 'fr'],
  ['xliff/segmented-1.2.xlf', 'de'],
  ['xliff/xcode-1.2.xliff', 'en'],
  ['yaml/devise.en.yml', 'en'],
  ['yaml/hugo-i18n.en.yaml', 'en'],
  ['yaml/rails.en.yml', 'en'],
].map(([path, locale, source]) => ({ path, locale, source }));

(FORMATS_DIR ? describe : describe.skip)('a real locale file (set FORMATS_DIR to run)', () => {
  const shared = sharedGateway({ engine: {} });
  const read = (path: string) => readFileSync(join(FORMATS_DIR!, path));

  test.each(FILES)(
    '$path comes back byte for byte, and once filled differs only there and is accepted',
    async ({ path, locale, source }) => {
      const kind = kindInPath(path)!;
      const catalog = new TranspliceClient(shared.gateway).catalog(path.replace('/', '-'));
      const original = read(path);
      const file = { name: path, locale, content: new Blob([original]) };
      const files = [...(source ? [{ name: source, locale: 'en', content: new Blob([read(source)]) }] : []), file];
      const target = locale === 'en' ? 'ru' : locale;
      const release = shared.engine.hold();
      const { problems } = await catalog.import(files, {
        from: 'en',
        to: [target],
        format: kind === 'json' ? 'i18next' : undefined,
      });
      // One of Drupal's translations has lost its <p>.
      const invalid = problems.filter(({ code }) => code === 'invalid_message');
      expect(invalid).toMatchObject(path.includes('drupal') ? [{ line: 39 }] : []);
      expect(original.equals((await catalog.exportInto(file)).content)).toBe(true);

      release();
      expect((await catalog.wait()).failures).toEqual([]);
      const filled = await catalog.exportInto(locale === 'en' ? { name: path, locale: target, content: '' } : file);
      const isCompleted = filled.problems.some(({ code }) => code === 'partial');
      expect(filled.problems.filter(({ code }) => !['draft', 'partial'].includes(code))).toMatchObject(
        invalid.map(({ key }) => ({ key, code: 'invalid_message' })),
      );
      CONSUMERS[kind](filled.content, target);
      const again = { name: path, locale: target, content: new Blob([filled.content]), origins: filled.origins };
      expect(await catalog.exportInto(again)).toMatchObject({ changed: 0, origins: filled.origins });
      if (!isCompleted) expect((await catalog.import([again])).changes).toEqual({});
      if (locale === 'en') return;

      const { syntax } = await catalog.status();
      const format = await loadFormat(kind);
      const [before, after] = [original, filled.content].map((bytes) => decodeFile(bytes, kind));
      const [had, has] = [before, after].map((text) =>
        format.open(text).entries({ locale, sourceLocale: 'en', syntax, phrases: new Map() }),
      );
      for (const [id, { message }] of had) if (message) expect(has.get(id)!.message).toMatchObject(message);
      // Every line is still there, in its order, but those that were empty or copied the source, or gained a comma or a state.
      const lines = after.split('\n').map((line) => line.replace(/,\r?$/, ''));
      let at = 0;
      const isFillable = (line: string) =>
        /^msgstr(?:\[\d\])? ""\r?$|<segment/.test(line) ||
        (line.includes('<target') && before.includes(line.trim().replaceAll('target>', 'source>')));
      for (const line of before.split('\n').filter((each) => !isFillable(each))) {
        at = lines.indexOf(line.replace(/,\r?$/, ''), at) + 1;
        expect([line, at > 0]).toEqual([line, true]);
      }
    },
  );
});
