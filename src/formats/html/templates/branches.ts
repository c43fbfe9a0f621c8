import { STEERING_COMMENT, STEERING_ELEMENT } from '../../kit/code/branch-markup.js';
import { SIGN_OF_TEMPLATE, standingOfTag, TEMPLATE_TAG } from '../../kit/templates.js';

const TAGS = new RegExp(TEMPLATE_TAG, 'g');
const COMMENT = new RegExp(`^<!--${STEERING_COMMENT}`);
const ELEMENT = new RegExp(`^${STEERING_ELEMENT}$`);

/**
 * Follows a scan of a page, and knows whether a template's branch or loop began or ended since a given place. The
 * markup on the two sides of such a tag may never be in one page together.
 */
export class Branches {
  private latest = -1;

  constructor(private readonly source: string) {}

  since(offset: number): boolean {
    return offset <= this.latest;
  }

  text(start: number, end: number): void {
    let text = this.source.slice(start, end);
    if (SIGN_OF_TEMPLATE.test(text)) {
      text = text.replace(TAGS, (tag) => {
        if (standingOfTag(tag).divides) this.latest = end - 1;
        return '';
      });
    }
    // Razor and Angular end a block with a bare brace.
    if (this.since(0) && text.includes('}')) this.latest = end - 1;
  }

  comment(start: number, end: number): void {
    if (COMMENT.test(this.source.slice(start, end))) this.latest = end - 1;
  }

  tag(name: string, end: number): void {
    if (ELEMENT.test(name)) this.latest = end - 1;
  }
}
