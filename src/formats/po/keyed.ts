import { generalForm, type Message } from '../../messages/message.js';
import { defaultId, keyTextOf } from '../../messages/phrase-id.js';
import { categoryOf } from '../../messages/plurals.js';
import { hasIcuChoice } from '../../messages/syntaxes.js';
import { type CatalogView, type EntryChange, type KeyedFormat, predecessors, type Update } from '../keyed-file.js';
import type { Edit, SourceFile } from '../kit/edits/edited-document.js';
import { makeFuzzy, withoutFuzzy, writeTexts } from './fill-entry.js';
import { clearFuzzyHeader, gettextName, headerField, setHeaderFields } from './header.js';
import { ORIGIN_LINE, originComment } from './origin-comment.js';
import { PoPhrases, withLineFeedsOf } from './phrase-entries.js';
import { numbersOfForms, pluralFormsOf } from './plural-forms.js';
import { entryKey, type PoEntry, writeField, writePoEntry } from './po-syntax.js';

const UTF_8 = { 'Content-Type': 'text/plain; charset=UTF-8' };

export const keyed: KeyedFormat = {
  open(text) {
    const po = new PoPhrases(text);
    return {
      locale: po.locale,
      isTemplate: po.isTemplate,
      syntax: po.all.some(({ msgid }) => hasIcuChoice(msgid)) ? 'icu' : 'plain',
      entries: (view) => po.entries(view),
      update(view, update) {
        const added = additions(po, view, update);
        const grown = added.length > 0 ? new PoPhrases(po.file.with(added)) : po;
        return grown.file.with(fillings(grown, view, update));
      },
    };
  },
  create({ locale }, model = '') {
    const { file, header } = new PoPhrases(model);
    const fields = {
      Language: gettextName(locale),
      'MIME-Version': '1.0',
      ...UTF_8,
      'Content-Transfer-Encoding': '8bit',
      'Plural-Forms': pluralFormsOf(locale).header,
    };
    const text = file.with([...clearFuzzyHeader(file, header), ...setHeaderFields(file, header, fields)]);
    return model ? text : `${text.trimEnd()}\n`;
  },
  declareUtf8(text) {
    const { file, header } = new PoPhrases(text);
    return file.with(setHeaderFields(file, header, UTF_8));
  },
};

/** The entries that are new, still without their texts. The model's are copied, with their comments and flags. */
function additions(po: PoPhrases, view: CatalogView, { changes, model: modelText }: Update): Edit[] {
  const { file } = po;
  const present = po.byId(view);
  const lacking = new Set([...changes].flatMap(([id, change]) => (change && !present.has(id) ? [id] : [])));
  if (lacking.size === 0) return [];
  const taken = new Set(po.all.map(({ context, msgid }) => entryKey(context, msgid)));
  const edits: Edit[] = [];
  const addAfter = (entry: PoEntry | undefined, text: string): void => {
    const at = entry ? entry.layout.end : file.text.length;
    edits.push({ start: at, end: at, text: `\n\n${text.trimEnd()}`.replace(/\r\n?|\n/g, file.lineEnd) });
  };

  const model = new PoPhrases(modelText ?? '');
  const modelled = model.byId({ ...view, locale: view.sourceLocale });
  for (const [id, before] of predecessors(modelled.keys(), present)) {
    const parts = modelled.get(id)!;
    if (parts.some(({ context, msgid }) => taken.has(entryKey(context, msgid))) || !lacking.delete(id)) continue;
    for (const part of parts) {
      taken.add(entryKey(part.context, part.msgid));
      addAfter(present.get(before!)?.at(-1) ?? po.header, model.file.text.slice(part.layout.start, part.layout.end));
    }
  }
  for (const id of lacking) {
    const { source, context } = changes.get(id)!;
    for (const part of partsOf(source)) {
      // gettext refuses a file with two entries of one text and context, so the id tells the second apart.
      const own = taken.has(entryKey(context, part.msgid)) ? id : context;
      taken.add(entryKey(own, part.msgid));
      const stated = id === defaultId(part.msgid, own) && partsOf(source).length === 1 ? undefined : id;
      addAfter(po.all.at(-1) ?? po.header, writePoEntry({ ...part, id: stated, context: own, texts: [''] }));
    }
  }
  return edits;
}

function partsOf({ text, forms }: Message): Pick<PoEntry, 'msgid' | 'plural'>[] {
  const plural = forms && { msgid: keyTextOf({ forms }), plural: generalForm(forms) };
  return [...(plural ? [plural] : []), ...(text !== undefined && text !== plural?.msgid ? [{ msgid: text }] : [])];
}

function fillings(po: PoPhrases, view: CatalogView, { changes, drafts }: Update): Edit[] {
  const { file, header } = po;
  const rule = po.pluralRule(view.locale);
  const categories = (numbersOfForms(rule) ?? []).map((numbers) =>
    categoryOf(numbers.find((number) => number > 0) ?? 0, view.locale),
  );
  // A template's msgstr stay empty, and its header says nothing of a locale.
  const staysTemplate = po.isTemplate && view.locale === view.sourceLocale;
  const taken = new Set(po.all.map(({ context, msgid }) => entryKey(context, msgid)));
  const fields: Record<string, string> = {};
  const edits: Edit[] = [];
  for (const [id, parts] of po.byId(view)) {
    if (drafts?.has(id)) edits.push(...parts.flatMap(makeFuzzy));
    const change = changes.get(id);
    if (change === undefined) continue;
    for (const entry of parts) {
      if (change === null) {
        const start = file.startOfSpaceBefore(entry.layout.start);
        edits.push({ start, end: entry.layout.end, text: '' });
        continue;
      }
      const isPlural = entry.plural !== undefined;
      const wanted = partsOf(change.source).find(({ plural }) => (plural !== undefined) === isPlural);
      const msgid = entry.id !== undefined && wanted ? renewSource(file, entry, wanted, taken, edits) : entry.msgid;
      if (staysTemplate) continue;
      const { text, forms } = change.message ?? {};
      const texts = isPlural ? categories.map((each) => forms && (forms[each] ?? generalForm(forms))) : [text];
      if (texts.length === 0 || (change.message && texts.includes(undefined))) continue;
      edits.push(
        ...fill(
          file,
          entry,
          texts.map((each) => withLineFeedsOf(msgid, each ?? '')),
          change,
        ),
      );
      if (isPlural && headerField(header, 'Plural-Forms') !== rule) fields['Plural-Forms'] = rule;
      if (!/charset=(?!charset|(?:us-)?ascii)/i.test(headerField(header, 'Content-Type') ?? ''))
        Object.assign(fields, UTF_8);
    }
  }
  const isFirstFilling = po.isTemplate && !staysTemplate && edits.length > 0;
  if (isFirstFilling) fields.Language = gettextName(view.locale);
  return [
    ...(isFirstFilling ? clearFuzzyHeader(file, header) : []),
    ...setHeaderFields(file, header, fields),
    ...edits,
  ];
}

/** An entry that states its id follows its phrase's source text. Gives the msgid that it then has. */
function renewSource(
  { lineEnd }: SourceFile,
  entry: PoEntry,
  { msgid, plural }: Pick<PoEntry, 'msgid' | 'plural'>,
  taken: Set<string>,
  edits: Edit[],
): string {
  const key = entryKey(entry.context, msgid);
  if (msgid === entry.msgid ? plural === entry.plural : taken.has(key) && entry.context !== undefined)
    return entry.msgid;
  const fields = [
    ...(msgid !== entry.msgid && taken.has(key) ? [writeField('msgctxt', entry.id!, lineEnd)] : []),
    writeField('msgid', msgid, lineEnd),
    ...(plural === undefined ? [] : [writeField('msgid_plural', plural, lineEnd)]),
  ];
  taken.add(key);
  edits.push({ start: entry.layout.msgid, end: entry.layout.texts[0]![0], text: fields.join(lineEnd) + lineEnd });
  return msgid;
}

function fill(file: SourceFile, entry: PoEntry, texts: string[], { message, origin }: EntryChange): Edit[] {
  const { start, msgid } = entry.layout;
  const before = file.text.slice(start, msgid);
  let comments = before.replace(ORIGIN_LINE, '');
  if (entry.fuzzy) comments = withoutFuzzy(comments);
  const comment = message && originComment(origin, texts);
  if (comment) comments = comment + file.lineEnd + comments;
  const changed = [...texts.entries()].filter(([index, text]) => text !== entry.texts[index]);
  return [
    ...(comments === before ? [] : [{ start, end: msgid, text: comments }]),
    ...writeTexts(file, entry, new Map(changed), texts.length),
  ];
}
