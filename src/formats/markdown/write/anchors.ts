import type { HeadingAnchors } from '../../document.js';
import type { Envelope } from '../../kit/splices.js';
import { firstMatch } from '../../kit/syntax.js';
import type { Leaf } from '../parse/leaves.js';
import type { Parsing } from '../parse/parsing.js';
import { type Inline, scanInlines } from '../parse/scan-inlines.js';
import { Repeats, slugOfHtml, type Slugs, slugsOf } from './slugs.js';

/**
 * How a heading keeps its id. Hugo drops HTML unless it is told otherwise, and GitHub prints `{#id}`, so a page that is
 * plainly Hugo's gets that and any other an empty link. In a `value` of a data file, which may be shown without HTML
 * too, only the ids that the value itself links to are kept.
 */
export type AnchorStyle = HeadingAnchors | 'value';

const OWN_ID = /(?:\{[^{}]{0,200}(?:#|\bid=)[^{}]{1,200}\}|<!-- ?#\S{1,200} ?-->)$/;
const REST_OF_LINE = /[ \t#]*(?=(\r?\n|\r)([ \t]*\S)?)/y;

/** A heading's id is made from its words. This keeps the ids of the source, so that links to them still work. */
export class Anchors {
  private readonly repeats = new Repeats();
  private linked: Set<string> | undefined;

  constructor(
    private readonly parsing: Parsing,
    private readonly style: AnchorStyle,
    private readonly isInLink: () => boolean,
  ) {}

  /** `view` is the source as it was parsed. `following` is given for a document's first leaf, if it has a second. */
  envelopeOf(view: string, heading: Leaf, inlines: readonly Inline[], following?: Leaf): Envelope | undefined {
    const { source } = this.parsing;
    const { start, end } = heading;
    const last = inlines.at(-1);
    const endsWithSyntax = last?.end === end && (last.kind === 'attributes' || last.kind === 'comment');
    if (this.style === 'none' || (endsWithSyntax && OWN_ID.test(view.slice(last.start, end)))) return undefined;
    const ids = this.repeats.number(slugsOf(view, start, end, inlines));
    const element = this.element();
    const anchors = (written: string): string => this.anchorsFor(this.lostIds(ids, written), element);

    if (this.style === 'hugo' && !endsWithSyntax && !/^[ \t]+#/.test(source.slice(end, end + 9))) {
      return {
        start,
        end,
        finish: (written) => (this.slugsIn(written).hugo === ids.hugo ? written : `${written} {#${ids.hugo}}`),
      };
    }
    // MkDocs and Docusaurus copy a page's opening line into its menus and title as it is written.
    const isTitle = following && /(?:^|[\r\n])# +$/.test(source.slice(Math.max(0, start - 9), start));
    if (!isTitle) return { start, end, finish: (written) => anchors(written) + written };
    const { at, around } = placeAfterTitle(source, end, following);
    return {
      start,
      end: at,
      finish(written) {
        const added = anchors(written.slice(0, written.length - (at - end)));
        return added ? written + around(added) : written;
      },
    };
  }

  /** For the content of a heading that is written in HTML. Only GitHub makes an id for one. */
  envelopeInHtml(view: string, start: number, end: number): Envelope | undefined {
    const slug = slugOfHtml(view.slice(start, end));
    if (this.style === 'none' || this.style === 'hugo' || !/[^-]/.test(slug)) return undefined;
    const id = this.repeats.numberOnGitHub(slug);
    const element = this.element();
    return {
      start,
      end,
      finish: (written) => this.anchorsFor(slugOfHtml(written) === id ? [] : [id], element) + written,
    };
  }

  private lostIds(ids: Slugs, written: string): string[] {
    const now = this.slugsIn(written);
    const makers = ['github', 'hugo', 'mkdocs'] as const;
    // Hugo's name for a heading with no letters is not worth keeping elsewhere.
    const lost = makers
      .filter((maker) => ids[maker] !== now[maker] && ids.github && ids[maker])
      .map((maker) => ids[maker]);
    return [...new Set(lost)];
  }

  /** A link within a link would end the outer one. */
  private element(): string {
    return this.isInLink() ? 'span' : 'a';
  }

  private anchorsFor(ids: readonly string[], element: string): string {
    return ids
      .filter((id) => this.style !== 'value' || this.isLinked(id))
      .map((id) => `<${element} id="${id}"></${element}>`)
      .join('');
  }

  private isLinked(id: string): boolean {
    const linked = (this.linked ??= new Set(this.parsing.source.match(/(?<=[( "]#)[^\s)"#]+/g)));
    return linked.has(id) || linked.has(encodeURI(id));
  }

  private slugsIn(written: string): Slugs {
    return slugsOf(written, 0, written.length, scanInlines(written, 0, this.parsing.ofTranslation(written)));
  }
}

/** The start of the text that comes next, or else a paragraph of its own. */
function placeAfterTitle(
  source: string,
  end: number,
  following: Leaf,
): { at: number; around: (anchors: string) => string } {
  const isText =
    following.kind === 'heading' ||
    (following.kind === 'paragraph' && !/^(?:[{<]|\[[ xX]\])/.test(source.slice(following.start, following.start + 3)));
  if (isText && /^[\s#>*+\d.)-]*$/.test(source.slice(end, following.start)))
    return { at: following.start, around: (anchors) => anchors };
  const [rest, lineEnd, nextLine] = firstMatch(REST_OF_LINE, source, end)!;
  return { at: end + rest.length, around: (anchors) => lineEnd! + lineEnd! + anchors + (nextLine ? lineEnd! : '') };
}
