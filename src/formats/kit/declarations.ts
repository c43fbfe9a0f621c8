import { normalizeEncoding } from '@exodus/bytes/encoding-lite.js';
import { XML_ENCODING } from '../../core/encodings.js';
import type { Rewrite } from './splices.js';
import { attributeOf, type StartTag } from './tags.js';

const CONTENT_CHARSET = /charset\s{0,9}=\s{0,9}["']?([\w.:-]+)/di;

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
