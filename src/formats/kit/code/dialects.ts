import { KEPT_BRANCH } from '../syntax.js';
import { BRACED_BLOCK, CALL } from '../templates.js';
import { hasMatchAt } from './matches-at.js';

// Some code has no delimiters of its own, and would be prose anywhere but in a document of its language.

/** What follows the closing brace of one of Razor's blocks, and opens the next. */
export const NEXT_BLOCK = String.raw`\}\s{0,200}(?:else(?: if)?|catch|finally)\s{0,200}(?:${CALL}\s{0,200})?\{`;

const STATEMENTS = [
  String.raw`case [^:\n]{1,100}:|default:|(?:break|continue|return);`,
  String.raw`(?:if|foreach|for|while|switch|using) ?${CALL}(?:\s{0,200}\{|;)`,
  String.raw`(?:[\w?.[\]]{1,60} )?[\w.[\]"]{1,100}(?: [-+*/]?= |\+\+|--|\()[^\n;]{0,500};`,
];

const RAZOR_AND_ANGULAR = {
  signStart: '@',
  sign: new RegExp(String.raw`${BRACED_BLOCK}|^@(?:model [A-Z]|page "|\{|code\s{0,9}\{)|@Model\b`, 'my'),
  branches: [
    NEXT_BLOCK,
    String.raw`\}|@:|//(?<=\n[ \t]{0,200}//)[^\n]{0,500}`,
    String.raw`\b(?=\w)(?<=(?:^|[\n{};${KEPT_BRANCH}])[ \t]{0,200})(?:${STATEMENTS.join('|')})`,
  ],
  // The braces of a value are taken with it, so that they do not pass for the end of a block.
  values: [
    String.raw`@(?<!\w@)[A-Za-z_]\w{0,60}(?:\.\w{1,60}|${CALL}|\[[^[\]]{1,100}\]){0,9}`,
    String.raw`\{[^{}\s]{0,100}\}`,
  ],
};

/** An expression up to the first element that it holds: `{items.map(item => (`. */
const JSX_OPENING = String.raw`\{\s{0,99}[!(\w$](?:[^<{}]|\{[^{}<]{0,99}\}|(?<==> )\{){0,500}?(?:=>|&&|\|\||\s\?|return)[\s(]{0,200}`;

const JSX = {
  signStart: '{',
  sign: new RegExp(`${JSX_OPENING}<[A-Za-z>]`, 'y'),
  branches: [
    `${JSX_OPENING}(?=<|$)`,
    String.raw`^[\s);]{0,200}(?::[^<{}]{0,200})?\}(?:[\s);]{0,200}\}){0,9}`,
    String.raw`^[\s)]{0,200}:(?:[^<{}]{0,200}\?)?[\s(]{0,200}$`,
  ],
  values: [],
};

const DIALECTS = [RAZOR_AND_ANGULAR, JSX].map(({ signStart, sign, branches, values }) => ({
  signStart,
  sign,
  pattern: new RegExp([...values, `(?<branch>${branches.join('|')})`].join('|'), 'g'),
}));

/** A pattern for the code between a document's tags, if it has any. Its group `branch` is set for all but values. */
export function dialectOf(source: string): RegExp | undefined {
  return DIALECTS.find(({ signStart, sign }) => hasMatchAt(signStart, sign, source))?.pattern;
}
