import { isRightToLeft } from '../../core/languages.js';
import { wordSet } from '../kit/tags.js';
import { RIGHT_TO_LEFT_LETTERS } from '../ooxml/languages.js';
import type { Output, Style } from '../ooxml/runs.js';
import { escapeXml, type XmlElement } from '../ooxml/xml-tree.js';
import { isOn, type PropertyEdits, switched, writeProperties } from './properties.js';
import { carryTwins, COMPLEX_LETTER, isComplex, newLanguage, RIGHT_TO_LEFT_LETTER, TWINNED } from './scripts.js';

/** Word keeps these characters as elements. */
export const CHARACTERS: Record<string, string> = { 'w:noBreakHyphen': '\u2011', 'w:softHyphen': '\xAD' };

const HYPHEN = /([\u2011\xAD])/;
const UNSEEN = wordSet('w:lang w:noProof w:rtl w:cs w:b w:bCs w:i w:iCs w:sz w:szCs');
const SHOWN_ON_SPACE = wordSet('w:u w:strike w:dstrike w:highlight w:shd w:bdr w:vanish w:rStyle w:rPrChange');
const FONT_HINT = /\s[^\s=]*hint\s*=\s*["']\w*["']/;
const LEFT_TO_RIGHT_LETTER = `(?![${RIGHT_TO_LEFT_LETTERS}])\\p{L}`;
/** Word would show the words of "Microsoft Office" in reverse in a run that is marked right to left. */
const LEFT_TO_RIGHT_STRETCH = new RegExp(
  `(${LEFT_TO_RIGHT_LETTER}(?:[^${RIGHT_TO_LEFT_LETTERS}\\p{L}()[\\]]{0,20}(?![${RIGHT_TO_LEFT_LETTERS}])[\\p{L}\\p{M}\\d])*)`,
  'u',
);

export interface RunSettings {
  followsTarget: boolean;
  /** The styles have no place for a default language, so each new run states its own. */
  statesLanguage: boolean;
}

/** What the runs with the same properties have in common. */
interface Look extends Pick<Style, 'key' | 'showsOnSpace'> {
  wasComplex: boolean;
  /** The properties as they are written, by direction and target. */
  written: Map<string, string>;
}

/** Makes the styles of one file's runs. Most share their properties, which are weighed once. */
export class RunStyles {
  private readonly looks = new Map<string, Look>();
  private readonly complexLooks = new Map<string, Look>();

  constructor(private readonly settings: RunSettings) {}

  of(run: XmlElement, text: string): Style {
    const properties = run.child('w:rPr');
    const hasComplexText = COMPLEX_LETTER.test(text);
    const looks = hasComplexText ? this.complexLooks : this.looks;
    const known = properties?.markup ?? run.prefix;
    let look = looks.get(known);
    if (!look) looks.set(known, (look = lookOf(properties, hasComplexText)));
    return new RunStyle(look, run, this.settings);
  }
}

function lookOf(properties: XmlElement | undefined, hasComplexText: boolean): Look {
  const wasComplex = hasComplexText || isOn(properties?.child('w:rtl')) || isOn(properties?.child('w:cs'));
  const seen = properties?.children.filter(({ name }) => !UNSEEN.has(name)) ?? [];
  const twinned = TWINNED.map((name) => {
    const property = (wasComplex ? properties?.child(`w:${name}Cs`) : undefined) ?? properties?.child(`w:${name}`);
    return property && (name === 'sz' ? property.attribute('w:val') : isOn(property));
  });
  const others = seen.map(({ name, markup }) =>
    name === 'w:rFonts' ? markup.replace(FONT_HINT, '').replace(/^<[^=]*$/, '') : markup,
  );
  const showsOnSpace = seen.some(({ name }) => SHOWN_ON_SPACE.has(name));
  return { key: twinned.join() + others.join(''), showsOnSpace, wasComplex, written: new Map() };
}

function writeContent(text: string, prefix: string): string {
  if (!HYPHEN.test(text)) return text && `<${prefix}t xml:space="preserve">${escapeXml(text)}</${prefix}t>`;
  const pieces = text.split(HYPHEN).map((piece, index) => {
    if (index % 2 === 0) return writeContent(piece, prefix);
    return `<${prefix}${piece === '\xAD' ? 'softHyphen' : 'noBreakHyphen'}/>`;
  });
  return pieces.join('');
}

class RunStyle implements Style {
  readonly key: string;
  readonly showsOnSpace: boolean | undefined;

  constructor(
    private readonly look: Look,
    private readonly run: XmlElement,
    private readonly settings: RunSettings,
  ) {
    this.key = look.key;
    this.showsOnSpace = look.showsOnSpace;
  }

  write(text: string, output: Output, paragraph: string): string {
    const rightToLeft = isRightToLeft(output.target);
    if (!rightToLeft || !this.settings.followsTarget || !RIGHT_TO_LEFT_LETTER.test(paragraph)) {
      return this.writeRun(text, rightToLeft, output);
    }
    const stretches = text.split(LEFT_TO_RIGHT_STRETCH);
    return stretches.map((stretch, index) => stretch && this.writeRun(stretch, index % 2 === 0, output)).join('');
  }

  private writeRun(text: string, rightToLeft: boolean, output: Output): string {
    const { prefix, startTag } = this.run;
    return `${startTag}${this.properties(rightToLeft, output)}${writeContent(text, prefix)}</${prefix}r>`;
  }

  private properties(rightToLeft: boolean, output: Output): string {
    const key = rightToLeft ? `rtl ${output.target}` : output.target;
    let written = this.look.written.get(key);
    if (written === undefined) {
      const properties = this.run.child('w:rPr');
      const edits = this.editsFor(properties, rightToLeft, output.target);
      this.look.written.set(key, (written = writeProperties('rPr', this.run.prefix, properties, edits, output)));
    }
    return written;
  }

  private editsFor(properties: XmlElement | undefined, rightToLeft: boolean, target: string): PropertyEdits {
    const complex = isComplex(target);
    const edits = complex === this.look.wasComplex ? {} : carryTwins(properties, complex);
    if (!this.settings.followsTarget) return edits;
    if (rightToLeft) edits.rtl = '';
    else Object.assign(edits, switched(properties, 'rtl', false), !complex && switched(properties, 'cs', false));
    if (this.settings.statesLanguage && !properties?.child('w:lang')) {
      Object.assign(edits, newLanguage(this.run.prefix, target));
    }
    return edits;
  }
}
