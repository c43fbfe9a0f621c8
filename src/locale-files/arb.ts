import type { EntryChange, KeyedFormat } from '../formats/keyed-file.js';

/**
 * To ICU an apostrophe before a brace starts a quotation, and to Flutter it is plain unless `use-escaping` is set.
 * A file that doubles no apostrophe is taken for Flutter's kind, and is written so that both read it alike.
 */
export function withFlutterQuoting(format: KeyedFormat): KeyedFormat {
  return {
    ...format,
    create: (view, model = '{\n  "@@locale": ""\n}\n') => format.create(view, model),
    open(text, locale) {
      const file = format.open(text, locale);
      const escapes = text.includes("''");
      return {
        locale: file.locale,
        syntax: 'icu',
        entries(view) {
          const entries = file.entries(view);
          for (const { message } of escapes ? [] : entries.values()) {
            if (message?.text) message.text = message.text.replace(/'(?=\{\s*\w+\s*[,}])/g, "''");
          }
          return entries;
        },
        update(view, update) {
          if (escapes || update.model?.includes("''")) return file.update(view, update);
          const changes = new Map([...update.changes].map(([id, change]) => [id, change && forFlutter(change)]));
          return file.update(view, { ...update, changes });
        },
      };
    },
  };
}

function forFlutter(change: EntryChange): EntryChange {
  const { message, source } = change;
  if (!message?.text?.includes("''")) return change;
  const text = source.text?.includes("''{") ? message.text : message.text.replace(/''(?=[{}<#])/g, '’');
  return { ...change, message: { ...message, text: text.replaceAll("''", "'") } };
}

/** Equal for a text and what `withFlutterQuoting` writes for it. */
export function withPlainApostrophes(text: string): string {
  return text.replace(/''|’(?=[{}<#])/g, "'");
}
