import { isRightToLeft } from '../../../core/languages.js';
import type { Rewrite } from '../../kit/splices.js';
import { attributeOf, offsetForAttribute, type StartTag } from '../../kit/tags.js';
import { isPageRoot, type SourceLanguage } from './source-language.js';

/** Any other value, such as `{{ locale }}`, is filled in by a template and is left alone. */
const LITERAL = /^[\w -]*$/;
const STYLE_DIRECTION = /(?<![\w-])direction\s{0,9}:\s{0,9}(ltr|rtl)\b/di;
/** What is typed into these runs left to right in every language. */
const LEFT_TO_RIGHT_INPUT = /^(?:email|number|tel|url)$/i;
/** SVG has no `dir`. */
const SVG_TEXT_HOLDER = /^(?:svg|g|text|tspan|textpath)$/;

/** An element that sets the direction of what it holds, in the source or in the result. */
export interface DirectionScope {
  translated: boolean;
  /** Whether it has the target's direction in the result. Asked only once the whole document has been read. */
  follows(): boolean;
  holdsText: boolean;
  holdsProse: boolean;
}

export interface Placement {
  /** Its name, if it belongs to HTML or SVG. Only those gain attributes. */
  htmlName: string | undefined;
  isRoot: boolean;
  /** The language that it is marked with. */
  language: string | undefined;
  translated: boolean;
  /** A block, code, or text in a language of its own: something that a direction is worth stating for. */
  standsApart: boolean;
}

/** Where a tag says `ltr` or `rtl`. */
interface StatedDirection {
  start: number;
  end: number;
  direction: string;
}

/** Makes `lang` and `dir` follow the target where text is translated, and keeps the direction of text that is not. */
export class TargetFollower {
  constructor(
    private readonly source: string,
    private readonly language: SourceLanguage,
    private readonly add: (rewrite: Rewrite) => void,
  ) {}

  followLanguage(tag: StartTag, { htmlName, isRoot, language }: Placement): void {
    if (!isRoot && language === undefined) return;
    for (const name of ['xml:lang', 'lang']) {
      const place = tag.locate(name);
      if (place && LITERAL.test(this.source.slice(place.start, place.end)))
        this.add({ start: place.start, end: place.end, write: (target) => target });
    }
    if (htmlName === 'html' && (attributeOf(tag, 'lang') ?? attributeOf(tag, 'xml:lang')) === undefined)
      this.addAttribute(tag, 'lang', (target) => target);
  }

  /** Returns the scope that the element opens, if it opens one. */
  followDirection(tag: StartTag, placement: Placement, around: DirectionScope | undefined): DirectionScope | undefined {
    const { htmlName, translated, standsApart } = placement;
    const opensPage = !around && isPageRoot(htmlName);
    if (tag.attributes.some(mayStateDirection)) {
      const stated = this.statedDirections(tag);
      const hasOwn = stated.length > 0 || (attributeOf(tag, 'dir') ?? attributeOf(tag, 'direction')) !== undefined;
      if (hasOwn) return this.changeDirection(tag, placement, stated, opensPage);
    }
    if (opensPage) return translated ? this.addPageDirection(tag) : undefined;
    const interrupts = around !== undefined && around.translated !== translated && standsApart;
    return htmlName && interrupts ? this.addDirection(tag, placement, around) : undefined;
  }

  private changeDirection(
    tag: StartTag,
    { htmlName, isRoot, translated }: Placement,
    stated: readonly StatedDirection[],
    opensPage: boolean,
  ): DirectionScope {
    const isFixed =
      htmlName === 'bdo' || (htmlName === 'input' && LEFT_TO_RIGHT_INPUT.test(attributeOf(tag, 'type') ?? ''));
    if (!translated || isFixed) return newScope(translated, () => false);
    // A telephone number or an address keeps its direction, as does an element that goes against the source's.
    const follows = (direction: string): boolean =>
      opensPage ||
      (direction === directionOf(this.language.rightToLeft) && (isRoot || scope.holdsProse || !scope.holdsText));
    const scope: DirectionScope = newScope(translated, () => stated.some(({ direction }) => follows(direction)));
    for (const { start, end, direction } of stated) {
      const write = (target: string): string | undefined => {
        const wanted = directionOf(isRightToLeft(target));
        return wanted !== direction && follows(direction) ? wanted : undefined;
      };
      this.add({ start, end, write });
    }
    return scope;
  }

  private addPageDirection(tag: StartTag): DirectionScope {
    this.addAttribute(tag, 'dir', (target) => (isRightToLeft(target) ? 'rtl' : undefined));
    return newScope(true, () => true);
  }

  /** For translated text amid text that is left, or the reverse. */
  private addDirection(
    tag: StartTag,
    { htmlName, language, translated }: Placement,
    around: DirectionScope,
  ): DirectionScope {
    const scope = newScope(translated, () => translated);
    this.addAttribute(tag, SVG_TEXT_HOLDER.test(htmlName!) ? 'direction' : 'dir', (target) => {
      const [before, after] = [this.language.rightToLeft, isRightToLeft(target)];
      if (before === after || !scope.holdsText) return undefined;
      if (translated) return directionOf(after);
      const kept = language === undefined ? before : isRightToLeft(language);
      return around.follows() && kept !== after ? directionOf(kept) : undefined;
    });
    return scope;
  }

  /** In `dir`, and in its style, as e-mails do. */
  private statedDirections(tag: StartTag): StatedDirection[] {
    const stated = [];
    const dir = attributeOf(tag, 'dir')?.toLowerCase();
    const place = (dir === 'ltr' || dir === 'rtl') && tag.locate('dir');
    if (place) stated.push({ start: place.start, end: place.end, direction: dir });
    const style = attributeOf(tag, 'style')?.includes('direction') && tag.locate('style');
    const match = style && STYLE_DIRECTION.exec(this.source.slice(style.start, style.end));
    if (match) {
      const [start, end] = match.indices![1]!;
      stated.push({ start: style.start + start, end: style.start + end, direction: match[1]!.toLowerCase() });
    }
    return stated;
  }

  private addAttribute(tag: StartTag, name: string, valueFor: (target: string) => string | undefined): void {
    const offset = offsetForAttribute(this.source, tag);
    const write = (target: string): string | undefined => {
      const value = valueFor(target);
      return value && ` ${name}="${value}"`;
    };
    this.add({ start: offset, end: offset, write });
  }
}

function mayStateDirection({ name }: { name: string }): boolean {
  return name === 'dir' || name === 'direction' || name === 'style';
}

function newScope(translated: boolean, follows: () => boolean): DirectionScope {
  return { translated, follows, holdsText: false, holdsProse: false };
}

function directionOf(rightToLeft: boolean): string {
  return rightToLeft ? 'rtl' : 'ltr';
}
