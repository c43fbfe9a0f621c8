import type { LeftReason } from '../../document.js';
import { Field, FieldChoice, type Position } from '../../data/fields.js';
import { readString } from '../../data/read-string.js';
import { type DataNode, pathOf } from '../../data/tree.js';
import { type Shape, shapeOf } from '../../data/value-shapes.js';
import type { Contexts } from '../../kit/contexts.js';
import { markupReading } from '../../kit/markup-reading.js';
import type { SplicedDocument } from '../../kit/spliced-document.js';
import { firstMatch } from '../../kit/syntax.js';
import type { WithheldText } from '../../kit/withheld-text.js';
import { scanYaml } from '../../yaml/scan-yaml.js';
import { scanToml } from './scan-toml.js';

const BLANK_OR_COMMENT_LINES = String.raw`(?:[ \t]*(?:#.*)?\r?\n){0,99}`;
const KEY = String.raw`[\p{L}\w"'$][^\s:]{0,99}(?::[^\s:]{1,99})?[ \t]*:\s`;
/** Prose may open so too, so more YAML or the closing line must follow. */
const KEY_OF_WORDS = String.raw`[\p{L}\w-]{1,40}(?: [\p{L}\w-]{1,40}){1,3}:(?: .*)?\r?\n${BLANK_OR_COMMENT_LINES}(?:---| +\S|[\p{L}\w -]{1,99}:\s)`;
/** A heading between two rules has a blank line above it. */
const ONLY_COMMENTS = String.raw`[ \t]*#.*\r?\n${BLANK_OR_COMMENT_LINES}(?:---|\.\.\.)[ \t]*(?:\r?\n|$)`;
/**
 * A rule followed by a heading also starts with dashes, so the first line with content, if any, must be a key. Hugo
 * allows blank lines before front matter.
 */
const OPENINGS = {
  yaml: new RegExp(
    String.raw`^(?:[ \t]*\r?\n){0,9}---[ \t]*\r?\n(?=${BLANK_OR_COMMENT_LINES} {0,3}(?:${KEY}|${KEY_OF_WORDS})|${ONLY_COMMENTS})`,
    'u',
  ),
  toml: /^(?:[ \t]*\r?\n){0,9}\+\+\+[ \t]*\r?\n/,
};
const CLOSINGS = { yaml: /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/gm, toml: /^\+\+\+[ \t]*(?:\r?\n|$)/gm };
/** Hugo also takes an object of JSON, which YAML's parser reads. */
const JSON_OBJECT = /^\{\r?\n\s*"[^]*?\n\}[ \t]*(?:\r?\n|$)/;

/**
 * A site's templates compare, sort and look up most fields, so only those that are known to be shown are translated:
 * `title` and `sidebar_label`, but not `tags` or `layout`.
 */
const SHOWN =
  /(?:title|description|summary|excerpt|abstract|caption|headline|heading|tagline|teaser|keywords|(?:sidebar|pagination|menu|nav|button)_?label)$|^(?:alt|details|intro|label|lead|message|question|answer|text|image_?alt|alt_?text)$/i;

/** Finds the segments of a document's front matter, and gives the offset after it. */
export function readFrontMatter(document: SplicedDocument, contexts: Contexts, withheld: WithheldText): number {
  const choice = new FieldChoice(document);
  const found = scan(document.source.replace(/\r(?!\n)/g, '\n'));
  const reading = markupReading(document, withheld);
  const scopes = new Map<DataNode | undefined, { field: Field; position: Position; name: string }>();
  for (const node of found?.tree.nodes ?? []) {
    const { key, parent } = node;
    const around = scopes.get(parent);
    const isItem = typeof key === 'number';
    const scope = around
      ? {
          field: around.field.child(key),
          position: choice.enter(around.position, String(key), isItem),
          name: isItem ? around.name : key,
        }
      : { field: new Field(), position: choice.start, name: '' };
    if (node.children) scopes.set(node, scope);
    if (node.kind !== 'string' || !node.text.trim()) continue;

    const shape = shapeOf(node.text);
    const ruling = choice.ruling(scope.position);
    const reason = ruling === 'listed' ? undefined : (ruling ?? reasonToLeave(scope.name, shape));
    // Names and tags are on every page, so only a sentence that is left is worth a warning.
    choice.record(scope.field, reason, shape === 'sentence' ? shape : 'token', node.start);
    if (reason) continue;
    contexts.open(node.start, { key: pathOf(node), ...(/title$/i.test(scope.name) && { role: 'title' }) });
    contexts.close(node.end);
    readString(reading, document.splices.envelopes, [node.start, node.end], found!.tree.spell(node), {});
  }
  // Most pages of a site lack some field that a job names.
  choice.warn({ ofUnusedPaths: false });
  return found?.end ?? 0;
}

function reasonToLeave(name: string, shape: Shape): LeftReason | undefined {
  if (shape === 'data') return 'data';
  return SHOWN.test(name) ? undefined : 'key';
}

function scan(source: string): { tree: ReturnType<typeof scanToml>; end: number } | undefined {
  for (const syntax of ['yaml', 'toml'] as const) {
    const start = OPENINGS[syntax].exec(source)?.[0].length;
    const closing = start && firstMatch(CLOSINGS[syntax], source, start);
    if (!closing) continue;
    const tree = (syntax === 'yaml' ? scanYaml : scanToml)(source, [start, closing.index]);
    return { tree, end: closing.index + closing[0].length };
  }
  const end = JSON_OBJECT.exec(source)?.[0].length;
  return end === undefined ? undefined : { tree: scanYaml(source, [0, end]), end };
}
