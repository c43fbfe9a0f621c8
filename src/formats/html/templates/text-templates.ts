import { escaping } from '../../kit/syntax.js';
import { FRONT_MATTER } from './mask-templates.js';

const TEMPLATE_TAG = /\{[{%]|<%/;
const MARKUP = /<[A-Za-z/!?]|&#?\w{1,31};/;

/** The text part of an e-mail is often a `.hbs` or `.liquid` file like its HTML part. Its lines and its `&` are meant. */
export function isTextTemplate(source: string): boolean {
  return !MARKUP.test(source) && TEMPLATE_TAG.test(source) && !FRONT_MATTER.test(source);
}

/** It may yet be part of a page, so whatever could start a tag or a reference there is still escaped. */
export const escapeOnlyMarkup = escaping(/<(?![\s\d])|&(?=#|\w{1,31};)/g);
