import type { DocumentOptions, LeftReason } from '../document.js';
import type { Reader } from '../format.js';
import { Contexts } from '../kit/contexts.js';
import { markupReading } from '../kit/markup-reading.js';
import { readSpliced, type SplicedDocument } from '../kit/spliced-document.js';
import { WithheldText } from '../kit/withheld-text.js';
import { Field, FieldChoice, judge, type Position } from './fields.js';
import { keysInOtherLanguages } from './language-keys.js';
import { LocaleFile } from './locale-file.js';
import { machineKindOf } from './machine-files.js';
import { findPluralGroups, readPluralGroup } from './plural-groups.js';
import { readString } from './read-string.js';
import type { DataNode, Tree } from './tree.js';
import { type Shape, shapeOf } from './value-shapes.js';

type Scan = (source: string, options: DocumentOptions) => Tree;

/** An argument in single braces, which is how ICU writes one. */
const ICU_ARGUMENT = /(?<![{%$#])\{\s?\w{1,99}\s?[,}]/;
const BARE_ANSWER = /^(?:Yes|No|On|Off)$/;

/** The reader of a format whose files are trees of values. */
export function treeReader(scan: Scan): Reader {
  return (source, options) => {
    // A file with plurals is read again for each target. Its tree outweighs it many times, so it is held weakly.
    let scanned: WeakRef<Tree> | undefined;
    const treeOf = (content: string): Tree => scanned?.deref() ?? scan(content, options);
    return readSpliced(source, options, {
      read(document) {
        const tree = treeOf(document.source);
        readTree(document, tree);
        if (document.differsByTarget) scanned = new WeakRef(tree);
      },
      findContexts: (content) => findContexts(treeOf(content), options),
    });
  };
}

/** A stream of YAML documents or of JSON lines has several roots, each with the nodes that follow it. */
function* filesOf({ nodes }: Tree, options: DocumentOptions): Generator<[LocaleFile, DataNode[]]> {
  for (let start = 0, end = 1; start < nodes.length; start = end++) {
    while (nodes[end]?.parent) end++;
    const own = nodes.slice(start, end);
    yield [new LocaleFile(own[0]!, own, options), own];
  }
}

function findContexts(tree: Tree, options: DocumentOptions): Contexts {
  const contexts = new Contexts();
  for (const [file, nodes] of filesOf(tree, options)) {
    for (const node of nodes) {
      if (node.kind !== 'string') continue;
      const { key, note } = file.describe(node);
      contexts.open(node.keyStart < 0 ? node.start : node.keyStart, { ...(key && { key }), ...(note && { note }) });
      contexts.close(node.end);
    }
  }
  return contexts;
}

function readTree(document: SplicedDocument, tree: Tree): void {
  const choice = new FieldChoice(document);
  const kind = !choice.isExact && tree.nodes[0] && machineKindOf(tree.nodes[0]);
  if (kind) {
    const message = `This is ${kind}, which only programs read, so nothing in it was translated. Name any prose in it in "fields".`;
    return void document.warnings.push({ code: 'no_prose', message });
  }
  const withheld = new WithheldText();
  const reading = markupReading(document, withheld);
  const top = new Field();
  const files = [...filesOf(tree, document.options)].map(([file, nodes]) => ({
    file,
    nodes,
    values: survey(file, nodes, top, choice),
  }));

  for (const { file, nodes, values } of files) {
    const taken = new Map<DataNode, Value>();
    for (const value of values) {
      const reason = reasonToLeave(value, file);
      choice.record(value.scope.field, reason, value.shape, value.node.start);
      if (!reason) taken.set(value.node, value);
    }
    for (const map of nodes) {
      if (map.kind !== 'map') continue;
      for (const group of findPluralGroups(map, document.source, file.holdsMessages)) {
        if (!group.forms.every(({ node }) => taken.has(node)) || !readPluralGroup(reading, tree, group, file.from))
          continue;
        for (const { node } of group.forms) taken.delete(node);
      }
    }
    const readsBraces = file.isArb || (file.holdsMessages && values.some(({ node }) => ICU_ARGUMENT.test(node.text)));
    const consumer = { from: file.from, isMessage: file.holdsMessages, readsBraces, lacksQuoting: file.isArb };
    for (const node of taken.keys())
      readString(reading, document.splices.envelopes, [node.start, node.end], tree.spell(node), consumer);
    if (document.options.updateLang !== false) relabel(document, tree, file);
  }
  choice.warn();
  withheld.warn(document);
}

/** What a node has from those around it. */
interface Scope {
  field: Field;
  position: Position;
  isMessage: boolean;
  left: LeftReason | undefined;
}

interface Value {
  node: DataNode;
  scope: Scope;
  shape: Shape;
  ruling: ReturnType<FieldChoice['ruling']>;
}

/** Looks at every string before any is judged, since a field's other values help. */
function survey(file: LocaleFile, nodes: readonly DataNode[], top: Field, choice: FieldChoice): Value[] {
  const values: Value[] = [];
  const open: { node: DataNode; scope: Scope; foreign?: Set<string> }[] = [];
  for (const node of nodes) {
    while (open.length > 0 && open.at(-1)!.node !== node.parent) open.pop();
    const around = open.at(-1);
    const { key, kind, text } = node;
    const isItem = typeof key === 'number';
    const scope: Scope = around
      ? {
          field: around.scope.field.child(key),
          position: choice.enter(around.scope.position, String(key), isItem || node === file.localeRoot),
          // A list of maps holds records, even in a locale file.
          isMessage: around.scope.isMessage && !(isItem && kind === 'map'),
          left:
            around.scope.left ??
            (file.isMetadata(node) ? 'metadata' : around.foreign?.has(String(key)) ? 'other_language' : undefined),
        }
      : { field: top, position: choice.start, isMessage: file.holdsMessages, left: undefined };
    const ruling = choice.ruling(scope.position);
    if (node.children) {
      // Among messages, `languages.fr` is the name of a language.
      const mayBeForeign = kind === 'map' && (!scope.isMessage || node === file.localeRoot?.parent);
      const foreign = mayBeForeign
        ? keysInOtherLanguages(
            node.children.map((child) => String(child.key)),
            file.from,
          )
        : undefined;
      open.push({ node, scope, foreign });
    } else if (kind === 'string' ? text.trim() !== '' : BARE_ANSWER.test(text)) {
      const shape = shapeOf(text);
      scope.field.hasPhrases ||= shape === 'phrase' || shape === 'sentence';
      values.push({ node, scope, shape, ruling });
    }
  }
  return values;
}

function reasonToLeave({ node, scope, shape, ruling }: Value, file: LocaleFile): LeftReason | undefined {
  if (ruling === 'skipped' || ruling === 'not_listed') return ruling;
  if (node.kind !== 'string') return ruling || scope.isMessage || scope.field.kind === 'prose' ? 'boolean' : 'data';
  if (node === file.localeValue) return 'metadata';
  if (ruling === 'listed') return undefined;
  if (scope.left) return scope.left;
  if (scope.isMessage) return file.judge(node, scope.field.kind, shape);
  // A list of strings and nothing else is there to be translated.
  const isBare = !node.parent || (node.parent.kind === 'list' && !node.parent.parent);
  return isBare && shape !== 'data' ? undefined : judge(scope.field, shape);
}

/** The file's own statement of its locale follows the target. */
function relabel({ source, splices }: SplicedDocument, tree: Tree, { localeRoot, localeValue }: LocaleFile): void {
  if (localeValue) {
    const [start, end] = tree.spell(localeValue).content;
    splices.rewrites.push({ start, end, write: (target) => target.replaceAll('-', '_') });
  }
  if (!localeRoot) return;
  const { keyStart: start, keyEnd: end } = localeRoot;
  const keys = new Set(localeRoot.parent!.children!.map(({ key }) => key));
  const like = source.slice(start, end);
  const { spellKey } = tree;
  splices.rewrites.push({
    start,
    end,
    write(target) {
      const key = like.includes('_') ? target.replaceAll('-', '_') : target;
      return keys.has(key) ? undefined : spellKey(key, like);
    },
  });
}
