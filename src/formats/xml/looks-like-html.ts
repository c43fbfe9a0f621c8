import type { Spelling } from './syntaxes.js';

/** An end tag or a tag that needs none. Prose that only mentions `<b>` has neither. */
const SIGN_OF_HTML =
  /(?:<|&lt;|&#60;|&#x3c;)(?:\/[a-z][a-z\d]{0,20}(?:>|&gt;|&#)|(?:br|hr|p|li)\s?\/?(?:>|&gt;|&#)|img\s)/i;

/** Feeds hold HTML that has references and no tags: `It&#8217;s`. */
const REFERENCE = { text: /&amp;#?\w{2,31};/, cdata: /&#?\w{2,31};/ };

export function looksLikeHtml(characterData: string, kind: keyof Spelling): boolean {
  if (!characterData.includes('&') && !characterData.includes('<')) return false;
  return SIGN_OF_HTML.test(characterData) || (REFERENCE[kind].test(characterData) && !/<|&lt;/.test(characterData));
}
