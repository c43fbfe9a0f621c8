import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { escaping, keepingLineFeed, KEPT_BRANCH, KEPT_CONTROL, KEPT_WORD, type Syntax } from '../kit/syntax.js';
import { PHP_TAG, SERVER_TAG, standingOfTag } from '../kit/templates.js';

// `</>` is dropped by every parser. The `=` decides whether `&copy` without its semicolon counts in an attribute.
const ESCAPES = new RegExp(
  String.raw`&#\d+;?|&#[xX][\da-fA-F]+;?|&[A-Za-z][A-Za-z\d]{1,31}[;=]?|</>|${PHP_TAG}|${SERVER_TAG}`,
  'g',
);

function htmlSyntax(decodeReference: (reference: string) => string, special: RegExp): Syntax {
  return {
    escapes: ESCAPES,
    signOfEscapes: /[&<@]/,
    unescape(escape) {
      if (!escape.startsWith('&')) return escape === '</>' ? KEPT_CONTROL : keptAs(escape);
      const characters = decodeReference(escape);
      // A name that HTML lacks may be an entity of an XHTML document's own.
      return characters === escape && escape.endsWith(';') ? KEPT_WORD : characters;
    },
    escape: escaping(special),
  };
}

function keptAs(tag: string): string {
  const { word, divides } = standingOfTag(tag);
  return divides ? KEPT_BRANCH : word ? KEPT_WORD : KEPT_CONTROL;
}

function attributeSyntax(special: RegExp): Syntax {
  return htmlSyntax((reference) => keepingLineFeed(decodeHTMLAttribute(reference)), special);
}

export const HTML_TEXT = htmlSyntax((reference) => decodeHTML(reference), /[&<>]/g);

const DOUBLE_QUOTED = attributeSyntax(/[&<>"]/g);
const SINGLE_QUOTED = attributeSyntax(/[&<>']/g);
const UNQUOTED: Syntax = { ...attributeSyntax(/[&<>"'`= \t]/g), alone: { ...DOUBLE_QUOTED, quote: '"' } };

export function attributeSyntaxAfter(character: string): Syntax {
  return character === '"' ? DOUBLE_QUOTED : character === "'" ? SINGLE_QUOTED : UNQUOTED;
}
