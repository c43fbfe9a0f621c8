import { isRightToLeft } from '../../core/languages.js';
import type { MarkedText } from '../../core/marks.js';
import type { SplicedDocument } from '../kit/spliced-document.js';
import { attributeOf, type StartTag, wordSet } from '../kit/tags.js';
import { attributeSyntaxAfter } from '../xml/syntaxes.js';
import { Prefixes, scanOdf } from './scan-odf.js';
import { type ScriptKind, scriptKindOf, textPropertiesFor } from './text-properties.js';

type Values = Record<string, string | null>;

const WITH_DIRECTION = wordSet(`style:paragraph-properties style:page-layout-properties style:table-properties
  style:table-cell-properties style:section-properties style:graphic-properties style:footnote-sep`);
const PROPERTIES = ['style:paragraph-properties', 'style:text-properties'];
const ALIGNMENTS = new Map([
  ['style:paragraph-properties', 'fo:text-align'],
  ['style:footnote-sep', 'style:adjustment'],
]);
const HORIZONTAL = /^(?:lr|rl)(?:-tb)?$/;
/** LibreOffice takes `start` for the left in both directions, and Word does not, so a result names the side. */
const TO_RIGHT_TO_LEFT: Record<string, string> = { start: 'right', left: 'right', end: 'left', right: 'left' };
const TO_LEFT_TO_RIGHT: Record<string, string> = { start: 'left', left: 'right', end: 'left', right: 'left' };

/** How the source is written. */
export interface Writing {
  kind: ScriptKind;
  rightToLeft: boolean;
}

export function writingOf(from: string | undefined, segments: readonly MarkedText[]): Writing {
  if (from) return { kind: scriptKindOf(from), rightToLeft: isRightToLeft(from) };
  const letters = segments
    .slice(0, 500)
    .join('')
    .replace(/<[^>]*>|\P{L}/gu, '');
  const isMostly = (script: RegExp): boolean => (letters.match(script)?.length ?? 0) * 2 > letters.length;
  if (isMostly(/[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/gu) || !letters)
    return { kind: 'western', rightToLeft: false };
  const isAsian = isMostly(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu);
  return { kind: isAsian ? 'asian' : 'complex', rightToLeft: isMostly(/[\p{sc=Arabic}\p{sc=Hebrew}]/gu) };
}

/**
 * Makes the languages and directions in an entry's styles follow the target. `writing` is asked only when a result is
 * written. A chart keeps its layout.
 */
export function followTarget(document: SplicedDocument, writing: () => Writing, isChart: boolean): void {
  const { source, splices } = document;
  const prefixes = new Prefixes();
  const open: { tag: StartTag; children: Set<string> }[] = [];

  function valuesFor(tag: StartTag, isDefault: boolean, target: string): Values {
    if (tag.name === 'style:text-properties') return textPropertiesFor(tag, writing().kind, target, isDefault);
    return isChart ? {} : directionFor(tag, writing(), target, isDefault);
  }

  function spell(values: Values): string {
    const set = Object.entries(values).filter(([, value]) => value !== null);
    const declarations = set.some(([name]) => name.startsWith('fo:')) ? prefixes.declaration('fo') : '';
    return (
      declarations +
      set.map(([name, value]) => ` ${prefixes.spell(name)}="${attributeSyntaxAfter('"').escape(value!)}"`).join('')
    );
  }

  /** The tag with these attributes set, or for `null` removed. */
  function withValues(tag: StartTag, values: Values): string {
    const changes = Object.entries(values).filter(([name, value]) => value !== (attributeOf(tag, name) ?? null));
    const names = changes.map(([name]) => prefixes.spell(name));
    return source
      .slice(tag.start, tag.end)
      .replace(/\s([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g, (attribute, name: string) =>
        names.includes(name) ? '' : attribute,
      )
      .replace(/\/?>$/, (end) => spell(Object.fromEntries(changes)) + end);
  }

  /** The properties that the default paragraph style lacks, as elements. */
  function defaults(names: readonly string[], target: string): string {
    const written = names.map((name) => {
      const attributes = spell(
        valuesFor({ name, start: 0, end: 0, attributes: [], locate: () => undefined }, true, target),
      );
      return attributes && `<${prefixes.spell(name)}${attributes}/>`;
    });
    return written.join('');
  }

  function insert(tag: StartTag, offset: number, content: (target: string) => string): void {
    if (source[tag.end - 2] !== '/') return void splices.rewrites.push({ start: offset, end: offset, write: content });
    const write = (target: string): string | undefined => {
      const text = content(target);
      return text ? `>${text}</${prefixes.spell(tag.name)}>` : undefined;
    };
    splices.rewrites.push({ start: tag.end - 2, end: tag.end, write });
  }

  scanOdf(
    source,
    {
      enter(tag) {
        const parent = open.at(-1);
        open.push({ tag, children: new Set() });
        if (parent?.tag.name.match(/^(?:office:styles|style:default-style)$/)) {
          parent.children.add(isDefaultParagraphStyle(tag) ? 'default' : tag.name);
        }
        if (tag.name !== 'style:text-properties' && !WITH_DIRECTION.has(tag.name)) return;
        const isDefault = parent !== undefined && isDefaultParagraphStyle(parent.tag);
        const write = (target: string): string => withValues(tag, valuesFor(tag, isDefault, target));
        splices.rewrites.push({ start: tag.start, end: tag.end, write });
      },
      leave(start) {
        const { tag, children } = open.pop()!;
        if (tag.name === 'dc:language' && start > tag.end) {
          splices.rewrites.push({ start: tag.end, end: start, write: (target) => target });
        } else if (isDefaultParagraphStyle(tag)) {
          const missing = PROPERTIES.filter((name) => !children.has(name));
          // Paragraph properties come first, and text properties last.
          const isFirst = children.has('style:text-properties');
          if (missing.length > 0) insert(tag, isFirst ? tag.end : start, (target) => defaults(missing, target));
        } else if (tag.name === 'office:styles' && !children.has('default') && !isChart) {
          const name = prefixes.spell('style:default-style');
          const opening = `<${name}${prefixes.declaration('style')} ${prefixes.spell('style:family')}="paragraph">`;
          insert(tag, start, (target) => `${opening}${defaults(PROPERTIES, target)}</${name}>`);
        }
      },
    },
    prefixes,
  );
  // An insertion goes before the rewritten tag that starts at the same place.
  splices.rewrites.sort((one, other) => one.start - other.start || one.end - other.end);
}

function isDefaultParagraphStyle(tag: StartTag): boolean {
  return tag.name === 'style:default-style' && attributeOf(tag, 'style:family') === 'paragraph';
}

function directionFor(tag: StartTag, source: Writing, target: string, isDefault: boolean): Values {
  const rightToLeft = isRightToLeft(target);
  const turns = rightToLeft !== source.rightToLeft;
  const values: Values = {};
  const mode = attributeOf(tag, 'style:writing-mode');
  const setsDirection = isDefault || tag.name === 'style:page-layout-properties';
  const isVertical = mode?.startsWith('tb') && source.kind === 'asian' && tag.name === 'style:page-layout-properties';
  const isWrong = mode && HORIZONTAL.test(mode) ? mode.startsWith('rl') !== rightToLeft : rightToLeft && setsDirection;
  if (isWrong || (isVertical && scriptKindOf(target) !== 'asian')) {
    values['style:writing-mode'] = rightToLeft ? 'rl-tb' : 'lr-tb';
  }
  const aligns = ALIGNMENTS.get(tag.name);
  if (!turns || !aligns) return values;
  const alignment = attributeOf(tag, aligns) ?? (isDefault ? 'start' : '');
  const mirrored = rightToLeft ? TO_RIGHT_TO_LEFT : TO_LEFT_TO_RIGHT;
  if (Object.hasOwn(mirrored, alignment)) values[aligns] = mirrored[alignment]!;
  return values;
}
