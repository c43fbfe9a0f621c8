import { isRightToLeft, scriptOf } from '../../core/languages.js';
import { remembering } from '../../core/remembering.js';
import { wordSet } from '../kit/tags.js';
import { officeLanguage, RIGHT_TO_LEFT_LETTERS } from '../ooxml/languages.js';
import type { XmlElement } from '../ooxml/xml-tree.js';
import type { PropertyEdits } from './properties.js';

const EAST_ASIAN = wordSet('Hans Hant Jpan Kore');
const SOUTH_ASIAN = wordSet('Beng Deva Gujr Guru Khmr Knda Laoo Mlym Mymr Orya Sinh Taml Telu Thai Tibt');

export const RIGHT_TO_LEFT_LETTER = new RegExp(`[${RIGHT_TO_LEFT_LETTERS}]`);
export const COMPLEX_LETTER = new RegExp(`[${RIGHT_TO_LEFT_LETTERS}]|[\\u0900-\\u109F\\u1780-\\u17FF]`);

/** Word calls right-to-left and South Asian scripts complex, and takes their weight, slant and size from twins of these. */
export const TWINNED = ['b', 'i', 'sz'];

export const isComplex = remembering((target) => isRightToLeft(target) || SOUTH_ASIAN.has(scriptOf(target) ?? ''));

/** The attributes of `w:lang`, which has one for each class of script. */
export const languageAttributes = remembering((target): Record<string, string> => {
  const tag = officeLanguage(target);
  if (isComplex(target)) return { val: tag, bidi: tag };
  return EAST_ASIAN.has(scriptOf(target) ?? '') ? { val: tag, eastAsia: tag } : { val: tag };
});

export function newLanguage(prefix: string, target: string): PropertyEdits {
  const attributes = Object.entries(languageAttributes(target));
  return { lang: attributes.map(([name, tag]) => ` ${prefix}${name}="${tag}"`).join('') };
}

/** The edits that keep text looking the same when it goes into a complex script, or out of one. */
export function carryTwins(properties: XmlElement | undefined, toComplex: boolean): PropertyEdits {
  const attributesOf = (name: string): string | undefined =>
    properties?.child(`w:${name}`)?.startTag.replace(/^<[^\s/>]+|\/?>$/g, '');
  const edits: PropertyEdits = {};
  for (const name of TWINNED) {
    const [plain, twin] = [attributesOf(name), attributesOf(`${name}Cs`)];
    if (plain === twin) continue;
    if (toComplex) edits[`${name}Cs`] = plain ?? null;
    else if (twin !== undefined) edits[name] = twin;
  }
  return edits;
}
