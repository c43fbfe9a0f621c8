export interface RawUnit {
  line: number;
  /** A whole `tu` element, unless the unit has a `fault`. */
  xml: string;
  fault?: string;
}

/** In UTF-16 units. It also bounds what stands between two units. */
const MAX_UNIT_LENGTH = 2 * 2 ** 20;
const LONGEST_SIGN = '<![CDATA['.length;
const SIGN = /<!--|<!\[CDATA\[|<tu[\s>/]|<\/tu\s{0,4}>|<\/tmx|<tmx[\s>]|<header[\s>/]/g;
const ENDS: Record<string, string> = { '<!--': '-->', '<![CDATA[': ']]>' };
const START_TAG = /<\w+(?:\s+[^\s=<>]+\s*=\s*(?:"[^"<]*"|'[^'<]*'))*\s*\/?>/y;

/**
 * Finds the units of a TMX file as it arrives, without parsing them. An XML parser stops at the first fault, and real
 * memories have some, such as a control character pasted from a PDF. Parsed one by one, a bad unit costs only itself.
 */
export class TmxSplitter {
  /** The `header` start tag of the last `tmx` element. */
  header = '';
  private text = '';
  /** That of the start of `text`. */
  private line = 1;
  private searched = 0;
  /** Whether `text` begins with a unit. */
  private isInUnit = false;
  private isClosed = false;

  *add(text: string): Generator<RawUnit> {
    this.text += text;
    for (let match = this.nextSign(); match; match = this.nextSign()) {
      const [sign] = match;
      const end = match.index + sign.length;
      if (sign in ENDS || sign.startsWith('<header')) {
        const after = this.endOf(sign, match.index);
        this.searched = after ?? match.index;
        if (after === undefined) break;
        if (!(sign in ENDS)) this.header = this.text.slice(match.index, after);
      } else if (sign.startsWith('</tu')) {
        const unit = { line: this.line, xml: this.take(end) };
        if (this.isInUnit) yield unit;
        this.isInUnit = false;
      } else {
        if (this.isInUnit) yield { line: this.line, xml: '', fault: 'The unit has no end tag.' };
        this.take(match.index);
        this.searched = sign.length;
        this.isInUnit = sign.startsWith('<tu');
        this.isClosed = sign === '</tmx';
      }
    }
    if (this.text.length <= MAX_UNIT_LENGTH) return;
    yield {
      line: this.line,
      xml: '',
      fault: `What begins here is longer than ${MAX_UNIT_LENGTH} characters, or has no end.`,
    };
    // What seemed to open a comment has hidden the units after it, so those are looked at again.
    const hidden = this.searched < this.text.length - LONGEST_SIGN;
    this.take(hidden ? this.searched + 1 : this.searched);
    this.isInUnit = false;
    if (hidden) yield* this.add('');
  }

  *end(): Generator<RawUnit> {
    if (this.isClosed) return;
    yield { line: this.line, xml: '', fault: 'The file ends early: nothing from here on could be read.' };
  }

  private nextSign(): RegExpExecArray | null {
    SIGN.lastIndex = this.searched;
    const match = SIGN.exec(this.text);
    if (!match) this.searched = Math.max(this.searched, this.text.length - LONGEST_SIGN);
    return match;
  }

  /** Undefined if that has yet to arrive. */
  private endOf(sign: string, start: number): number | undefined {
    const closing = ENDS[sign];
    if (closing) {
      const at = this.text.indexOf(closing, start + sign.length);
      return at < 0 ? undefined : at + closing.length;
    }
    START_TAG.lastIndex = start;
    if (START_TAG.test(this.text)) return START_TAG.lastIndex;
    const next = this.text.indexOf('<', start + 1);
    return next < 0 ? undefined : next;
  }

  private take(length: number): string {
    const taken = this.text.slice(0, length);
    this.line += taken.match(/\r\n?|\n/g)?.length ?? 0;
    this.text = this.text.slice(length);
    this.searched = 0;
    return taken;
  }
}
