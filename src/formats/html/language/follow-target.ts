import { isRightToLeft } from '../../../core/languages.js';
import type { Rewrite } from '../../kit/splices.js';
import { attributeOf, offsetForAttribute, type StartTag } from '../../kit/tags.js';
import { isPageRoot, languageOf, type SourceLanguage } from './source-language.js';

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
  translated: boolean;
  /** A block, code, or text in a language of its own: something that a direction is worth stating for. */
  standsApart: boolean;
}

/** Makes `lang` and `dir` follow the target where text is translated, and keeps the direction of text that is not. */
export class TargetFollower {
  constructor(
    private readonly source: string,
    private readonly language: SourceLanguage,
    private readonly add: (rewrite: Rewrite) => void,
  ) {}

  followLanguage(tag: StartTag, { htmlName, isRoot }: Placement): void {
    if (!isRoot && languageOf(tag) === undefined) return;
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
    const { htmlName, isRoot, translated, standsApart } = placement;
    const stated = this.statedDirections(tag);
    const lacksDir = stated.length === 0 && (attributeOf(tag, 'dir') ?? attributeOf(tag, 'direction')) === undefined;
    const opensPage = isPageRoot(htmlName) && !around;
    const interrupts = around !== undefined && around.translated !== translated && standsApart;
    if (lacksDir && !(htmlName && (opensPage || interrupts))) return undefined;

    const scope: DirectionScope = { translated, follows: () => false, holdsText: false, holdsProse: false };
    if (!lacksDir) {
      const isFixed =
        htmlName === 'bdo' || (htmlName === 'input' && LEFT_TO_RIGHT_INPUT.test(attributeOf(tag, 'type') ?? ''));
      if (!translated || isFixed) return scope;
      // A telephone number or an address keeps its direction, as does an element that goes against the source's.
      const follows = (direction: string): boolean =>
        opensPage ||
        (direction === directionOf(this.language.rightToLeft) && (isRoot || scope.holdsProse || !scope.holdsText));
      scope.follows = () => stated.some(({ direction }) => follows(direction));
      for (const { start, end, direction } of stated) {
        const write = (target: string): string | undefined => {
          const wanted = directionOf(isRightToLeft(target));
          return wanted !== direction && follows(direction) ? wanted : undefined;
        };
        this.add({ start, end, write });
      }
    } else if (opensPage) {
      if (!translated) return undefined;
      scope.follows = () => true;
      this.addAttribute(tag, 'dir', (target) => (isRightToLeft(target) ? 'rtl' : undefined));
    } else {
      scope.follows = () => translated;
      const own = languageOf(tag);
      this.addAttribute(tag, SVG_TEXT_HOLDER.test(htmlName!) ? 'direction' : 'dir', (target) => {
        const [before, after] = [this.language.rightToLeft, isRightToLeft(target)];
        if (before === after || !scope.holdsText) return undefined;
        if (translated) return directionOf(after);
        const kept = own === undefined ? before : isRightToLeft(own);
        return around!.follows() && kept !== after ? directionOf(kept) : undefined;
      });
    }
    return scope;
  }

  /** Where the tag says `ltr` or `rtl`: in `dir`, and in its style, as e-mails do. */
  private statedDirections(tag: StartTag): { start: number; end: number; direction: string }[] {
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

function directionOf(rightToLeft: boolean): string {
  return rightToLeft ? 'rtl' : 'ltr';
}
