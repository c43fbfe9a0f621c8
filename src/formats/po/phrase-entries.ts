import { quoted } from '../../core/quoted.js';
import { fileError } from '../../messages/files/locale-file.js';
import { entriesOf, type Message } from '../../messages/message.js';
import { defaultId } from '../../messages/phrase-id.js';
import type { CatalogView, KeyedEntry } from '../keyed-file.js';
import { SourceFile } from '../kit/edits/edited-document.js';
import { hasOtherDirectives } from './directives.js';
import { headerField, isHeader, localeOf } from './header.js';
import { markOf } from './origin-comment.js';
import { formReader, pluralFormsOf } from './plural-forms.js';
import { parsePo, type PoEntry } from './po-syntax.js';

/** To a catalog an empty context is none, so this makes the id where a file has one text both ways. */
const EMPTY_CONTEXT = '\x04';

/** A PO file, as the phrases of a catalog. */
export class PoPhrases {
  readonly file: SourceFile;
  readonly header: PoEntry | undefined;
  readonly all: PoEntry[];
  readonly locale: string | undefined;
  readonly isTemplate: boolean;

  constructor(text: string) {
    this.file = new SourceFile(text);
    const entries = [...parsePo(this.file.text)];
    this.header = entries.find(isHeader);
    this.all = entries.filter((entry) => entry !== this.header);
    this.locale = localeOf(headerField(this.header, 'Language'));
    this.isTemplate = !this.locale && !this.all.some(({ texts }) => texts.some(Boolean));
  }

  /** The file's own, unless it has none yet. */
  pluralRule(locale: string): string {
    const own = headerField(this.header, 'Plural-Forms');
    return own && !own.includes('INTEGER') ? own : pluralFormsOf(locale).header;
  }

  /** A phrase that has a text beside its plural forms takes two entries. */
  byId(view: CatalogView): Map<string, PoEntry[]> {
    const found = new Map<string, PoEntry[]>();
    let withoutContext: Set<string> | undefined;
    const hasTwin = ({ context, msgid, id }: PoEntry): boolean =>
      context === '' &&
      id === undefined &&
      (withoutContext ??= new Set(this.all.flatMap((each) => (each.context === undefined ? each.msgid : [])))).has(
        msgid,
      );
    for (const entry of this.all) {
      const id = idOf(hasTwin(entry) ? { ...entry, context: EMPTY_CONTEXT } : entry, view);
      found.set(id, [...(found.get(id) ?? []), entry]);
    }
    return found;
  }

  entries(view: CatalogView): Map<string, KeyedEntry> {
    const forms = formReader(this.pluralRule(view.locale), view.locale);
    const translationOf = ({ plural, texts, msgid, line }: PoEntry): Message => {
      if (!texts.some(Boolean)) return {};
      if (plural === undefined) return { text: texts[0] };
      if (!forms) throw fileError(this.header!.line, 'the Plural-Forms header is not a valid rule');
      if (texts.length !== forms.count && !texts.includes(''))
        throw fileError(line, `${quoted(msgid)} has ${texts.length} forms, and the plural rule has ${forms.count}`);
      return { forms: Object.fromEntries(entriesOf(forms.read(texts)).filter(([, text]) => text)) };
    };
    const isSource = view.locale === view.sourceLocale;
    const entries = new Map<string, KeyedEntry>();
    for (const [id, parts] of this.byId(view)) {
      const { msgid, line, context, id: stated, layout } = parts[0]!;
      const texts = parts.flatMap((part) => part.texts);
      const source = Object.assign({}, ...parts.map(sourceOf)) as Message;
      const isDraft = parts.some(({ fuzzy }) => fuzzy);
      const isPartial = texts.includes('') && texts.some(Boolean);
      const own = texts.some(Boolean) ? (Object.assign({}, ...parts.map(translationOf)) as Message) : undefined;
      // Where msgids are keys, only a msgstr of the source locale has the source text.
      const isKey = id === msgid && stated === undefined;
      const marks = parts.map(markOf);
      entries.set(id, {
        key: msgid,
        line,
        context: stated !== undefined && context === id ? undefined : context,
        isExported: stated !== undefined,
        isLiteral: layout.flags.some((flag) => /^no-.*-format$/.test(flag)),
        ...(isSource
          ? { message: own && !isDraft && !isPartial ? own : isKey ? undefined : source }
          : {
              message: own,
              source: isKey ? undefined : source,
              isDraft,
              isPartial,
              mark:
                marks.find((mark) => mark?.origin === 'person') ?? (marks.includes(undefined) ? undefined : marks[0]),
              failsCheck: parts.some((part) =>
                part.texts.some(
                  (text) => text && hasOtherDirectives(part.layout.flags, part.plural ?? part.msgid, text),
                ),
              ),
              needsRepair: parts.some((part) => part.texts.some((text) => text !== withLineFeedsOf(part.msgid, text))),
            }),
      });
    }
    return entries;
  }
}

function idOf({ id, msgid, context, fuzzy, texts }: PoEntry, { locale, sourceLocale, phrases }: CatalogView): string {
  if (id !== undefined) return id;
  const derived = defaultId(msgid, context);
  if (context || phrases.has(derived)) return derived;
  const isGivenText = locale === sourceLocale && !fuzzy && !texts.includes('') && texts[0] !== msgid;
  return isGivenText || phrases.has(msgid) ? msgid : derived;
}

function sourceOf({ msgid, plural }: PoEntry): Message {
  return plural === undefined ? { text: msgid } : { forms: { one: msgid, other: plural } };
}

/** `msgfmt` refuses a translation unless it begins and ends with a line feed just where its msgid does. */
export function withLineFeedsOf(msgid: string, text: string): string {
  if (text === '') return text;
  let [start, end] = [0, text.length];
  if (!msgid.startsWith('\n')) while (text[start] === '\n') start++;
  if (!msgid.endsWith('\n')) while (text[end - 1] === '\n') end--;
  const before = msgid.startsWith('\n') && !text.startsWith('\n') ? '\n' : '';
  return before + text.slice(start, end) + (msgid.endsWith('\n') && !text.endsWith('\n') ? '\n' : '');
}
