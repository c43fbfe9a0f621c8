import { decodeHTML } from 'entities/decode';
import type { Rewrite } from '../kit/splices.js';
import { escaping, firstMatch } from '../kit/syntax.js';
import { attributeOf, offsetForAttribute, type StartTag } from '../kit/tags.js';
import { maskTemplates } from './templates/mask-templates.js';

// A translated form posts what its source did, so text that is also a posted value needs care.

/** With the spellings of Vue, Alpine, Angular, Thymeleaf and ASP.NET: `:name`, `[ngValue]`, `th:field`. */
const NAME = /^(?:[\w-]*:|\[(?:attr\.)?)?name\]?$|^th:field$|^asp-for$/;
const VALUE = /^(?:[\w-]*:|(?:data-)?ng-|\[(?:attr\.|ng)?)?value\]?$/i;
const END_OF_OPTION = /<\/?(?:\w+:)?(?:option|optgroup|select)\b|$/gi;
/** A copy of these in an attribute would not be filled in, or not alike. */
const FILLED_IN_LATER = /[{}]|<!\[CDATA\[|%(?:\d\$|\(\w+\))?[sd@]|%\w+%|\*\|/;

const escapeValue = escaping(/[&<>"]/g);

/** A submit button with a name posts its label, and a text area with one posts its text. */
export function postsItsText(name: string, tag: StartTag): boolean {
  const showsValue = name === 'textarea' || (name === 'input' && attributeOf(tag, 'type')?.toLowerCase() === 'submit');
  return showsValue && tag.attributes.some((attribute) => NAME.test(attribute.name) && attribute.value !== '');
}

/** Its text is its value. */
export function isBareOption(name: string, tag: StartTag): boolean {
  return name === 'option' && !tag.attributes.some((attribute) => VALUE.test(attribute.name));
}

export function isFilledInLater(source: string, option: StartTag): boolean {
  const content = source.slice(option.end, firstMatch(END_OF_OPTION, source, option.end)!.index);
  return FILLED_IN_LATER.test(content) || maskTemplates(content) !== content;
}

/** Spells out the value that an option had by its `texts`, which are as the source writes them and stop at `end`. */
export function optionValueRewrite(source: string, option: StartTag, texts: readonly string[], end: number): Rewrite {
  // References are written anew, because one without its semicolon is read differently in an attribute.
  const respell = (written: string): string => {
    const characters = decodeHTML(written);
    return written.startsWith('&') && characters === written ? written : escapeValue(characters);
  };
  const value = texts
    .map((text) => text.replace(/&#?\w+;?|["<>]/g, respell))
    .join('')
    .replace(/[ \t\r\n\f]+/g, ' ')
    .replace(/^ | $/g, '');
  const offset = offsetForAttribute(source, option);
  return { start: offset, end: offset, write: () => ` value="${value}"`, whenChanged: [option.end, end] };
}

/** A form posts in its page's encoding unless it names one, and the page is about to become UTF-8. */
export function formEncodingRewrites(source: string, form: StartTag, encoding: string): Rewrite[] {
  if (attributeOf(form, 'accept-charset') !== undefined || /^utf-?16/i.test(encoding)) return [];
  const offset = offsetForAttribute(source, form);
  return [{ start: offset, end: offset, write: () => ` accept-charset="${encoding.trim()}"` }];
}
