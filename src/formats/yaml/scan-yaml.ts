import { Composer, type CST, isMap, isPair, isScalar, isSeq, Lexer, type ParsedNode, Parser, Scalar } from 'yaml';
import { malformed } from '../data/malformed.js';
import { addNode, type DataNode, indexKey, type Key, type Tree } from '../data/tree.js';
import type { Span } from '../kit/embedding.js';
import { checkYamlDepth, checkYamlTokenCount } from '../kit/limits.js';
import { isBareString, quoteInBlock, type ScalarLayout, ScalarSpeller } from './scalars.js';

const STRING_TAGS = [undefined, '!', 'tag:yaml.org,2002:str'];

/** The YAML documents of a source, or of a stretch of it such as front matter. Offsets are the source's. */
export function scanYaml(source: string, [base, limit]: Span = [0, source.length]): Tree {
  const loneReturn = source.slice(base, limit).search(/\r(?!\n)/);
  if (loneReturn >= 0)
    throw malformed('YAML', source, base + loneReturn, 'a line ends in CR alone. Save it with LF or CRLF');
  const nodes: DataNode[] = [];
  const layouts = new Map<DataNode, ScalarLayout>();
  const flowMaps = new Set<DataNode>();

  function visit(
    value: ParsedNode | null,
    parent: DataNode | undefined,
    key: Key,
    around: Omit<ScalarLayout, 'type'>,
  ): DataNode {
    const [start, end] = value ? [base + value.range[0], base + value.range[1]] : [key.keyEnd, key.keyEnd];
    if (isScalar(value)) {
      const { source: text, type = Scalar.PLAIN, tag } = value;
      const isString = STRING_TAGS.includes(tag) && (type !== Scalar.PLAIN || tag !== undefined || isBareString(text));
      // A block's range takes in the blank lines after it.
      const span = [start, start + source.slice(start, end).replace(/(?<![ \r\n])[ \r\n]+$/, '').length] as const;
      if (endsInEscapedQuote(source.slice(start, end))) throw malformed('YAML', source, start, 'a quote is not closed');
      const node = addNode(nodes, parent, key, isString ? 'string' : 'other', span, text);
      if (isString) layouts.set(node, { type, ...around });
      return node;
    }
    if (!isMap(value) && !isSeq(value)) return addNode(nodes, parent, key, 'other', [start, end]);

    const node = addNode(nodes, parent, key, isMap(value) ? 'map' : 'list', [start, end]);
    const inFlow = around.inFlow || value.flow === true;
    const inner = {
      inFlow,
      indent: around.inFlow ? around.indent : ((value.srcToken as CST.BlockMap | undefined)?.indent ?? 0),
    };
    if (inFlow) flowMaps.add(node);
    value.items.forEach((item, index) => {
      const [name, entry] = isPair(item) ? [item.key, item.value] : [null, item];
      const own = name && {
        key: isScalar(name) ? name.source : '?',
        keyStart: base + name.range[0],
        keyEnd: base + name.range[1],
      };
      const child = visit(entry, node, own ?? indexKey(index), inner);
      const comments = [
        index === 0 ? value.commentBefore : undefined,
        name?.commentBefore,
        entry?.commentBefore,
        entry?.comment,
      ];
      child.comment = comments.filter(Boolean).join('\n').replace(/^ /gm, '').trim() || undefined;
    });
    return node;
  }

  // Checking that keys are unique is quadratic, and the failsafe schema leaves every scalar as it is written.
  const composer = new Composer({ schema: 'failsafe', uniqueKeys: false, keepSourceTokens: true });
  for (const { errors, contents } of composer.compose(tokensOf(source.slice(base, limit)), true, limit - base)) {
    const [error] = errors;
    if (error) throw malformed('YAML', source, base + error.pos[0], FAULTS[error.code] ?? lowerFirst(error.message));
    visit(contents, undefined, indexKey(0), { inFlow: false, indent: 0 });
  }
  const speller = new ScalarSpeller(source);
  return {
    nodes,
    spell: (node) => speller.spell([node.start, node.end], layouts.get(node)!),
    hasCommas: (map) => flowMaps.has(map),
    spellKey,
  };
}

/** For the library's messages that are obscure, or quote the document. */
const FAULTS: Partial<Record<string, string>> = {
  BLOCK_AS_IMPLICIT_KEY: 'a value has ": " in it and needs quotes, or a line is wrongly indented',
  BAD_DQ_ESCAPE: 'a string has a backslash that starts no escape',
  UNEXPECTED_TOKEN: 'this cannot stand here. Check the quotes and the indentation',
};

/** The library takes any quote at the end of a scalar for the closing one. */
function endsInEscapedQuote(raw: string): boolean {
  const [quote] = raw;
  if (quote !== "'" && quote !== '"') return false;
  return !raw
    .slice(1)
    .replace(quote === '"' ? /\\[^]/g : /''/g, ' ')
    .endsWith(quote);
}

function lowerFirst(message: string): string {
  return message.charAt(0).toLowerCase() + message.slice(1, 200);
}

/** Norwegian's `no` needs quotes. */
function spellKey(key: string, like: string): string {
  return /^["']/.test(like) ? like[0] + key + like[0] : quoteInBlock(key);
}

/** The library recurses, and holds a whole document as tokens, so both are bounded as it goes. */
function* tokensOf(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    checkYamlDepth(parser.stack.length - 2);
    checkYamlTokenCount(++count);
  }
  yield* parser.end();
}
