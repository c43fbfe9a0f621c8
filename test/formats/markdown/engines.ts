import { changeProse, shout } from '../../support/engine.js';
import type { ProviderSetup } from '../../support/pipeline.js';

type Engine = NonNullable<ProviderSetup['engine']>;

const PUNCTUATION =
  String.raw`* _ | # : " ' < { \ ${'`'} [ ] ( ) ! - + = ~ $ & > } 1. ** __ ~~ --- ${'```'} <B> &COPY; [A]: ![A](B) {A} :::`.split(
    ' ',
  );
const ESCAPES = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Upper-cases, and puts syntax before and after words, with and without a space. */
const hostile: Engine = (text, request) => {
  let turn = text.length;
  const next = () => {
    const marks = PUNCTUATION[(turn += 7) % PUNCTUATION.length];
    return request.markup ? marks.replace(/[&<>]/g, (character) => ESCAPES[character]) : marks;
  };
  return changeProse(text, request, (prose) =>
    prose
      .toUpperCase()
      .replace(
        /(?<![\p{L}\d])\p{L}{2,}(?![\p{L}\d])/gu,
        (word) => next() + (turn % 3 ? ' ' : '') + word + (turn % 5 ? '' : ' ') + next(),
      ),
  );
};

/** Writes as Japanese does: no spaces, and brackets at the edges of each stretch of words. */
const unspaced: Engine = (text, request) =>
  changeProse(text, request, (prose) => {
    let count = text.length;
    return prose.replace(
      / ?(?<![\p{L}\d])\p{L}{2,}(?![\p{L}\d]) ?/gu,
      () => ['茶', '「茶」', 'は', '茶。'][count++ % 4],
    );
  });

/** Reverses the words, pairs and movable marks within each pair. Marks that must keep their order do. */
const reordering: Engine = (text, request) => {
  if (!request.markup || /<c\d/.test(text)) return shout(text, request);
  const tokens = shout(text, request).match(/<[^>]*>|[^\s<]+/g)!;
  const reverse = (): string => {
    const siblings: string[] = [];
    for (let token = tokens.shift(); token && !token.startsWith('</'); token = tokens.shift())
      siblings.push(token.startsWith('<g') ? `${token}${reverse()}</${token.slice(1)}` : token);
    const ordered = siblings.filter((sibling) => sibling.includes('<o'));
    return siblings
      .reverse()
      .map((sibling) => (sibling.includes('<o') ? ordered.shift() : sibling))
      .join(' ');
  };
  return reverse();
};

export const ENGINES = {
  'upper-cases': shout,
  reorders: reordering,
  'writes hostile punctuation': hostile,
  'writes Japanese': unspaced,
};

export const SETUPS: ProviderSetup[] = [true, false].flatMap((markup) => [
  { markup },
  { markup, limits: { maxItemLength: 40, maxArrayLength: 3 } },
]);
