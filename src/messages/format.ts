import { createInstance, type Interpolator } from 'i18next';
import { IntlMessageFormat } from 'intl-messageformat';
import { splitFormKey } from './bundle.js';
import { I18NEXT_PLACEHOLDER } from './i18next.js';
import { parseIcuElements } from './icu.js';
import { generalForm, pluralTypeOf, textOf, type Message, type Syntax } from './message.js';
import { descendants, isPlaceholder, splitText, type Placeholder } from './nodes.js';
import { parsePlain } from './plain.js';
import { categoryOf } from './plurals.js';
import { countNameOf, parseText } from './syntaxes.js';

/** By name, or by position for `%s` and `{0}`. `count` chooses the plural form; `context` and `ordinal` are i18next's. */
export type Values = Readonly<Record<string, unknown>> | readonly unknown[];

export type FindMessage = (id: string) => [locale: string, message: Message] | undefined;

type Compiled = (values: Record<string, unknown>) => string;

/** For one call. A limit on depth alone would let phrases that nest each other multiply. */
const MAX_NESTED = 100;

/** Fills phrases in. It never throws: an unknown phrase gives its id, and a missing value its placeholder. */
export class Formatter {
  private readonly compiled = new WeakMap<Message, Map<string, Compiled>>();
  private interpolator: Interpolator | undefined;

  format(id: string, syntax: Syntax, find: FindMessage, given: Values = {}, budget = { left: MAX_NESTED }): string {
    const values = given as Record<string, unknown>;
    const { count, context, ordinal } = values;
    const ids = typeof context === 'string' || typeof context === 'number' ? [`${id}_${context}`, id] : [id];
    const candidates = ids.flatMap((key) => (ordinal === true ? [`${key}_ordinal`, key] : key));
    for (const candidate of candidates) {
      const [locale, message] = find(candidate) ?? [];
      if (!message || !locale) continue;
      const text = chooseForm(candidate, message, locale, count);
      if (syntax === 'icu') return this.formatIcu(message, text, locale, values);
      if (syntax === 'plain') return formatPlain(message, text, values);
      const nested = (key: string, options: Values): string =>
        budget.left-- > 0 ? this.format(key, syntax, find, options, budget) : key;
      return this.formatI18next(text, locale, values, nested);
    }
    // A bundle has a key for each form, and a nested `$t(list_one)` names it.
    const form = syntax === 'i18next' ? splitFormKey(id) : undefined;
    const [locale, { forms } = {}] = (form && find(form.id)) ?? [];
    if (!forms) return id;
    const message = { text: forms[form!.category] ?? generalForm(forms) };
    return this.format(id, syntax, (key) => (key === id ? [locale!, message] : find(key)), given, budget);
  }

  /** A tag stays in the text unless a function of its name is among the values. */
  private formatIcu(message: Message, text: string, locale: string, values: Record<string, unknown>): string {
    try {
      const formats = this.compiled.get(message) ?? new Map<string, Compiled>();
      this.compiled.set(message, formats);
      if (!formats.has(text)) formats.set(text, compileIcu(text, locale));
      return formats.get(text)!(values);
    } catch {
      return text;
    }
  }

  /** Each placeholder is filled by itself, so that a value is never read as syntax. */
  private formatI18next(
    text: string,
    lng: string,
    values: Record<string, unknown>,
    nested: (id: string, values: Values) => string,
  ): string {
    const interpolator = (this.interpolator ??= createInterpolator());
    return splitText(text, I18NEXT_PLACEHOLDER, ({ 0: raw, groups }) => {
      try {
        if (groups!.nested === undefined) return interpolator.interpolate(raw, values, lng, values);
        return interpolator.nest(raw, nested, { ...values, lng } as never);
      } catch {
        return raw;
      }
    }).join('');
  }
}

function chooseForm(id: string, message: Message, locale: string, count: unknown): string {
  const { forms } = message;
  if (!forms || typeof count !== 'number') return textOf(message);
  return (
    (count === 0 ? forms.zero : undefined) ?? forms[categoryOf(count, locale, pluralTypeOf(id))] ?? generalForm(forms)
  );
}

function compileIcu(text: string, locale: string): Compiled {
  const format = new IntlMessageFormat(text, locale, undefined, { ignoreTag: parseIcuElements(text).ignoreTag });
  const entries = descendants(parseText(text, 'icu'))
    .filter(isPlaceholder)
    .flatMap(({ kind, raw, name, pound }): [string, unknown][] => {
      if (kind === 'open')
        return [[raw.slice(1, -1), (parts: unknown[]) => `${raw}${parts.join('')}</${raw.slice(1)}`]];
      return name !== undefined && !pound && !raw.includes(',') ? [[name, raw]] : [];
    });
  const standIns = Object.fromEntries(entries);
  return (values) => [format.format<string>({ ...standIns, ...values } as Record<string, string>)].flat().join('');
}

function formatPlain({ forms }: Message, text: string, values: Record<string, unknown>): string {
  const nodes = parsePlain(text) as (string | Placeholder)[];
  const countName = forms && countNameOf(parsePlain(generalForm(forms)));
  const filled = nodes.map((node) => {
    if (typeof node === 'string') return node;
    if (node.name === undefined) return node.raw === '%%' ? '%' : node.raw;
    const value = Object.hasOwn(values, node.name)
      ? values[node.name]
      : node.name === countName
        ? values.count
        : undefined;
    const decimals = /^%.*\.(\d\d?)l?f$/.exec(node.raw)?.[1];
    if (typeof value === 'number' && decimals !== undefined) return value.toFixed(Number(decimals));
    return String((value as string | undefined) ?? node.raw);
  });
  return filled.join('');
}

/** The result is text, so nothing is escaped for HTML. */
function createInterpolator(): Interpolator {
  const instance = createInstance();
  void instance.init({ initAsync: false, resources: {}, interpolation: { escapeValue: false } });
  return instance.services.interpolator;
}
