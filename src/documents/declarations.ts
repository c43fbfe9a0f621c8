import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { XML_ENCODING } from '../core/encodings.js';
import { isRightToLeft } from '../core/languages.js';
import type { Rewrite } from './splices.js';
import { attributeOf, type StartTag } from './tags.js';

const CONTENT_CHARSET = /charset\s{0,9}=\s{0,9}["']?([\w.:-]+)/di;
/** Anything else, such as `{{ locale }}`, is a template's business. */
const LITERAL = /^[\w -]*$/;

/** The result is always UTF-8, so a declaration of anything else would garble it. */
export function xmlEncodingRewrites(source: string): Rewrite[] {
  const range = XML_ENCODING.exec(source)?.indices![1];
  return range ? charsetRewrites(source, ...range, 'UTF-8') : [];
}

export function metaCharsetRewrites(source: string, meta: StartTag): Rewrite[] {
  const charset = meta.locate('charset');
  if (charset) return charsetRewrites(source, charset.start, charset.end, 'utf-8');
  const content = attributeOf(meta, 'http-equiv')?.toLowerCase() === 'content-type' && meta.locate('content');
  const range = content && CONTENT_CHARSET.exec(source.slice(content.start, content.end))?.indices![1];
  return range ? charsetRewrites(source, content.start + range[0], content.start + range[1], 'utf-8') : [];
}

function charsetRewrites(source: string, start: number, end: number, utf8: string): Rewrite[] {
  const encoding = normalizeEncoding(source.slice(start, end));
  const wrong = encoding === null ? /^[\w.:-]+$/.test(source.slice(start, end)) : encoding !== 'utf-8';
  return wrong ? [{ start, end, write: () => utf8 }] : [];
}

/** Makes the root's language and direction follow the target. Only a page's root gains attributes that it lacks. */
export function languageRewrites(source: string, root: StartTag, isPage: boolean): Rewrite[] {
  const rewrites: Rewrite[] = [];
  const follow = (name: string, write: (target: string, value: string) => string | undefined): void => {
    const place = root.locate(name);
    const value = place ? source.slice(place.start, place.end) : '';
    if (!place || !LITERAL.test(value)) return;
    rewrites.push({ start: place.start, end: place.end, write: (target) => write(target, value.toLowerCase()) });
  };
  const add = (write: Rewrite['write']): void => {
    const last = root.attributes.at(-1);
    const place = last && root.locate(last.name);
    const afterQuote = place && /["']/.test(source[place.end]!) ? place.end + 1 : undefined;
    const offset = afterQuote ?? root.start + 1 + root.name.length;
    rewrites.push({ start: offset, end: offset, write });
  };
  const lacks = (name: string): boolean => attributeOf(root, name) === undefined;

  follow('xml:lang', (target) => target);
  follow('lang', (target) => target);
  if (!isPage) return rewrites;
  if (lacks('lang') && lacks('xml:lang')) add((target) => ` lang="${target}"`);
  follow('dir', (target, value) => {
    const direction = isRightToLeft(target) ? 'rtl' : 'ltr';
    return value === 'auto' || value === direction ? undefined : direction;
  });
  if (lacks('dir')) add((target) => (isRightToLeft(target) ? ' dir="rtl"' : undefined));
  return rewrites;
}
