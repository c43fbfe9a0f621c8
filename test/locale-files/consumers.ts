import { execFileSync } from 'node:child_process';
import { parse as parseIcu } from '@formatjs/icu-messageformat-parser';
import { createInstance } from 'i18next';
import { parse as parseJsonc, type ParseError } from 'jsonc-parser';

/** Looks up every text as Rails would, and gives how many there are. */
const RUBY = `
  data = YAML.safe_load(STDIN.read, permitted_classes: [Symbol], aliases: true)
  locale, texts = ARGV[0], data.fetch(ARGV[0], data)
  I18n.config.missing_interpolation_argument_handler = ->(*) { '' }
  I18n.backend.store_translations(locale, texts)
  look = ->(node, path) {
    if node.is_a?(Hash) && !node.key?('other') then node.sum { |key, inner| look.(inner, path + [key]) }
    else [1, 5].each { |count| I18n.t!(path.join('.'), locale: locale, count: count)  }; 1
    end }
  puts look.(texts, [])`;

/** Each throws unless the program that really reads such a file accepts it. */
export const CONSUMERS = {
  po(input: Uint8Array) {
    execFileSync('msgfmt', ['-c', '-o', '/dev/null', '-'], { input, stdio: 'pipe' });
  },
  xliff(input: Uint8Array) {
    execFileSync('xmllint', ['--noout', '-'], { input, stdio: 'pipe' });
  },
  yaml(input: Uint8Array, locale: string) {
    expect(
      Number(execFileSync('ruby', ['-ri18n', '-ryaml', '-Eutf-8', '-e', RUBY, locale], { input, stdio: 'pipe' })),
    ).toBeGreaterThan(0);
  },
  arb(input: Uint8Array) {
    const texts = Object.entries(JSON.parse(Buffer.from(input).toString())).filter(([key]) => !key.startsWith('@'));
    for (const [, text] of texts) parseIcu(text as string, { ignoreTag: true });
  },
  json(input: Uint8Array, locale: string) {
    const errors: ParseError[] = [];
    const translation = parseJsonc(Buffer.from(input).toString(), errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    const i18next = createInstance();
    void i18next.init({ lng: locale, initAsync: false, resources: { [locale]: { translation } } });
    return i18next.t;
  },
};
