import { isPlaceholder, joinTexts, splitText, type Node, type Placeholder } from './nodes.js';

/** Stands for a node while the text around it is searched. A message that holds it is refused. */
export const STAND_IN = '\uFFFF';

const MAX_OPEN_TAGS = 50;
const TAG = /<(\/?)([A-Za-z][\w.:-]{0,60}|\d{1,3})((?:\s+[\w:-]+=[^<>]{0,2000}?)?)\s*(\/?)>/g;

/** The elements that HTML lets stand without an end tag, and those that must never pass for text. */
const LONE_TAG = /^<(?:br|hr|wbr|img|p|li|script|style|iframe|textarea)\s*>$/i;

export function tagPair(name: string): [Placeholder, Placeholder] {
  return [
    { kind: 'open', raw: `<${name}>`, key: `<${name}>` },
    { kind: 'close', raw: `</${name}>`, key: `</${name}>` },
  ];
}

/** Finds the tags in the texts of a message. A tag's attributes may hold placeholders, which `write` spells. */
export function findTags(nodes: readonly Node[], write: (nodes: Node[]) => string): Node[] {
  if (!nodes.some((node) => typeof node === 'string' && node.includes('<'))) return [...nodes];
  const others = nodes.filter((node) => typeof node !== 'string').reverse();
  const restore = (text: string): Node[] => splitText(text, new RegExp(STAND_IN, 'g'), () => others.pop()!);
  const outline = nodes.map((node) => (typeof node === 'string' ? node : STAND_IN)).join('');

  const open: { name: string; tag: Placeholder }[] = [];
  return splitText(outline, TAG, (match) => match).flatMap((part) => {
    if (typeof part === 'string') return restore(part);
    const [whole, closes, name = '', , isEmpty] = part;
    const inner = restore(whole);
    const key = closes ? `a lone </${name}>` : `<${name}/>`;
    const tag: Placeholder = { kind: 'value', raw: write(inner), key, holds: inner.filter(isPlaceholder) };
    const partner = closes ? open.findLastIndex((candidate) => candidate.name === name) : -1;
    if (partner >= 0) {
      const [opening, closing] = tagPair(name);
      Object.assign(open.splice(partner)[0]!.tag, { kind: opening.kind, key: opening.key });
      return { ...closing, raw: tag.raw };
    }
    if (!closes && !isEmpty && open.push({ name, tag }) > MAX_OPEN_TAGS) open.shift();
    return tag;
  });
}

/** `<file>` and `<none>` with no end tag are words in brackets, to be translated like any others. */
export function withBracketedWords(nodes: readonly Node[]): Node[] {
  const isWord = ({ kind, raw }: Placeholder): boolean =>
    kind === 'value' && /^<[A-Za-z][\w.:-]*\s*>$/.test(raw) && !LONE_TAG.test(raw);
  return joinTexts(nodes.map((node) => (isPlaceholder(node) && isWord(node) ? node.raw : node)));
}
