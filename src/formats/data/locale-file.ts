import type { DocumentOptions, LeftReason } from '../document.js';
import { type KeyKind, kindOfKey, wordsOf } from './key-kinds.js';
import { keysInOtherLanguages, languageOfFile, languageOfKey } from './language-keys.js';
import { childOf, type DataNode, pathOf } from './tree.js';
import { type Shape, shapeOf } from './value-shapes.js';

const LOCALE_FILE_NAME = /^(?:translations?|messages|strings|locale|common|i18n)\.|\.arb$/i;
const SIGN_OF_MESSAGE = /\{\{[^{}]{1,99}\}\}|\{\w{1,99}[,}]|%[sd]\b|\$t\(/;
/** More strings than a record has, with nothing else beside them. */
const MANY_STRINGS = 20;
export const MESSAGE_KEYS = ['message', 'defaultMessage', 'string'];
export const NOTE_KEYS = ['description', 'developer_comment', 'context'];
/** What `formatjs extract` may add. */
const LOCATION_KEYS = ['file', 'start', 'end', 'line', 'col'];
const ENTRY_KEYS = new Set([
  ...MESSAGE_KEYS,
  ...NOTE_KEYS,
  ...LOCATION_KEYS,
  'placeholders',
  'id',
  'meaning',
  'character_limit',
]);
/** Root keys that describe the file. MediaWiki names its translators under the second. */
export const ABOUT_FILE: ReadonlySet<string | number> = new Set(['$schema', '@metadata']);
/** Rails keeps these among its messages. */
export const RAILS_SETTING =
  /^(?:(?:date|time|datetime)\.formats\.|date\.order|i18n\.|number\.(?:.*\.)?format(?:\.|$)|number\.human\.storage_units\.units\..b$)/;
const SURELY_LOCALE = /^(?:en|de|fr|es|pt|nl|pl|ru|uk|cs|sv|da|nb|fi|tr|ar|ja|ko|zh)$|^..[-_][A-Z]/;
const STRFTIME = /%[-_^0]?[YmBbHIM](?![A-Za-z{])/;

/** What kind of file a tree is: an application's messages, or records. */
export class LocaleFile {
  /** Every string is a message, whatever its key. */
  readonly holdsMessages: boolean;
  readonly isArb: boolean;
  /** The map under a key that is the file's locale, as in Rails. */
  readonly localeRoot: DataNode | undefined;
  /** ARB's `@@locale`. */
  readonly localeValue: DataNode | undefined;
  /** The job's source language, else the one that the file gives. */
  readonly from: string | undefined;
  /** Each message is in an entry with a description, as in browser extensions. */
  private readonly hasEntries: boolean;
  private readonly metadata: Map<string | number, DataNode>;

  constructor(
    private readonly root: DataNode,
    nodes: readonly DataNode[],
    { from, filename = '' }: DocumentOptions,
  ) {
    const entries = root.kind === 'map' ? root.children! : [];
    const marked = entries.filter(({ key }) => String(key).startsWith('@'));
    this.metadata = new Map(marked.map((node) => [String(node.key).slice(1), node]));
    const locale = this.metadata.get('@locale');
    this.localeValue = locale?.kind === 'string' ? locale : undefined;
    this.isArb =
      /\.arb$/i.test(filename) ||
      locale !== undefined ||
      entries.some(({ key }) => this.metadata.get(key)?.kind === 'map');
    const named = languageOfFile(filename);
    this.localeRoot = findLocaleRoot(entries, from?.split('-')[0], named);
    this.from = from ?? languageOfKey(this.localeValue?.text ?? String(this.localeRoot?.key)) ?? named;
    this.hasEntries = areEntries(entries);
    const saysSo = this.isArb || this.hasEntries || this.localeRoot;
    const isNamedSo = named !== undefined || LOCALE_FILE_NAME.test(filename);
    this.holdsMessages =
      root.kind === 'map' && (Boolean(saysSo) || (isNamedSo ? !looksLikeRecord(entries) : looksLikeMessages(nodes)));
  }

  /** Whether a value, with all below it, describes messages and is none. */
  isMetadata({ parent, key }: DataNode): boolean {
    if (parent === this.root) return this.isArb ? String(key).startsWith('@') : ABOUT_FILE.has(key);
    return this.hasEntries && parent?.parent === this.root && !MESSAGE_KEYS.includes(String(key));
  }

  /** Why a string among messages is left, or undefined if it is one. */
  judge(node: DataNode, kind: KeyKind, shape: Shape): LeftReason | undefined {
    if (shape === 'data' && !isTruthLabel(node)) return 'data';
    if (this.isArb || this.hasEntries) return undefined;
    if (this.localeRoot && RAILS_SETTING.test(pathOf(node, this.localeRoot))) return 'data';
    if (STRFTIME.test(node.text) && /format/i.test(`${node.key} ${node.parent?.key}`)) return 'data';
    const isSetting = /^(?:_?id|slug|icon|dir|direction|lang|locale|class(?:Name)?)$/.test(String(node.key));
    return isSetting && isProgramValue(node, kind, shape) ? 'key' : undefined;
  }

  /** What the application knows a message by, and its author's description. */
  describe(node: DataNode): { key: string; note: string | undefined } {
    const isInEntry = this.hasEntries && node.parent?.parent === this.root;
    const entry = isInEntry ? node.parent : node.parent === this.root ? this.metadata.get(node.key) : undefined;
    const note = entry && NOTE_KEYS.map((key) => childOf(entry, key)?.text).find(Boolean);
    return { key: pathOf(isInEntry ? entry! : node, this.localeRoot), note: note ?? node.comment };
  }
}

function findLocaleRoot(entries: readonly DataNode[], from?: string, named?: string): DataNode | undefined {
  if (!entries.every(({ key, kind }) => kind === 'map' && languageOfKey(String(key)))) return undefined;
  const keys = entries.map(({ key }) => String(key));
  const others = keysInOtherLanguages(keys, from ?? named);
  const own = entries.filter(({ key }) => !others.has(String(key)));
  if (own.length !== 1) return undefined;
  const key = String(own[0]!.key);
  const stated = from ?? named;
  // Many a short key is some language's code too, as `hi` and `ga` are, and to rename one would break its file.
  return (stated ? languageOfKey(key) === stated : SURELY_LOCALE.test(key)) ? own[0] : undefined;
}

/** Whether each of a file's messages is in a map with its description, as in browser extensions and FormatJS's extracts. */
export function areEntries(nodes: readonly DataNode[]): boolean {
  const entries = nodes.filter(({ key }) => !ABOUT_FILE.has(key));
  return entries.length > 0 && entries.every(isEntry);
}

function isEntry({ kind, children }: DataNode): boolean {
  return (
    kind === 'map' &&
    children!.every(({ key }) => ENTRY_KEYS.has(String(key))) &&
    children!.some(({ key, kind }) => kind === 'string' && MESSAGE_KEYS.includes(String(key)))
  );
}

/** A locale file has only maps of strings, some sign of messages, and hardly a key with a program's value. */
function looksLikeMessages(nodes: readonly DataNode[]): boolean {
  if (nodes.some(({ kind, parent }) => kind === 'other' || (kind === 'map' && parent?.kind !== 'map' && parent)))
    return false;
  const strings = nodes.filter(({ kind }) => kind === 'string');
  const hasSign = (node: DataNode): boolean =>
    SIGN_OF_MESSAGE.test(node.text) || /\w\.\w|_other$/.test(String(node.key)) || repeatsKey(node);
  if (strings.length < MANY_STRINGS && !strings.some(hasSign)) return false;
  return countProgramValues(strings) <= strings.length / MANY_STRINGS;
}

/** `post.en.json` is as likely a record, which shows in its ids and enums. */
function looksLikeRecord(entries: readonly DataNode[]): boolean {
  return countProgramValues(entries) >= Math.max(2, entries.length / 4);
}

function countProgramValues(nodes: readonly DataNode[]): number {
  return nodes.filter(
    (node) => node.kind === 'string' && isProgramValue(node, kindOfKey(String(node.key)), shapeOf(node.text)),
  ).length;
}

/** As `"status": "Status"` does. */
function repeatsKey({ key, text }: DataNode): boolean {
  return text.length < 100 && text !== '' && wordsOf(text).join('') === wordsOf(String(key)).join('');
}

/** `"answer_true": "True"` is shown, where `"rtl": "True"` is a setting. */
function isTruthLabel({ key, text }: DataNode): boolean {
  return /^(?:True|False)$/.test(text) && wordsOf(String(key)).includes(text.toLowerCase());
}

function isProgramValue(node: DataNode, kind: KeyKind, shape: Shape): boolean {
  const isForPrograms = kind === 'code' || kind === 'choice' || kind === 'pointer';
  return isForPrograms && (shape === 'data' || shape === 'token' || shape === 'word') && !repeatsKey(node);
}
