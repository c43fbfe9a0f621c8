import type { Syntax } from '../../kit/syntax.js';
import type { Leaf } from '../parse/leaves.js';
import type { Parsing } from '../parse/parsing.js';
import { type Atom, FragileMarkup, ZERO_WIDTH_SPACE } from './atoms.js';
import { mendEmphasis, readsAsMeant, tightenEmphasis, writeEmphasisAsHtml } from './emphasis.js';
import { escapeCharacter, inlineSyntax, reference } from './syntaxes.js';

const ESCAPING = { paragraph: inlineSyntax(''), cell: inlineSyntax('|'), title: inlineSyntax('"') };

/** The character that would make a line of text a list, a heading, a rule, a table's second row or an admonition. */
const STARTS_BLOCK =
  /^(?:#(?=#{0,5}(?:\s|$))|[-+](?=[\s|:-]|$)|[=|]|:(?=[\s:-]|$)|!(?=!!)|\?(?=\?\?)|\/(?=\/\/))|(?<=^\d{1,9})[.)](?=\s|$)/;
const STARTS_MODULE = /^[ie](?=(?:mport|xport)(?: |$))/;
/** Markup that is harmless within a line. A tag that stays in its sentence starts no block if text follows it. */
const MARKUP_STARTS_BLOCK =
  /^(?:<[!?]|<\/?(?:script|style|pre|textarea|iframe|link|param|track|option)\b|\$\$|[#>+=|:-](?:\s|$)|\d{1,9}[.)](?:\s|$))/i;
/** GitHub reads an address up to the next space or tag, less the punctuation at its end. */
const ENDS_ADDRESS = /^[?!.,:*_~)'"]*(?:[ \t\r\n<]|$)/;

/** Emphasis around a segment is read again with it, unless it holds this much more. */
const LONGEST_CONTEXT = 1000;

/** Writes the translated segments of one document, so that each reads as its marks say and as nothing else. */
export class SegmentWriter {
  readonly fragile = new FragileMarkup();
  private readonly syntaxes = new Map<string, Syntax>();

  constructor(private readonly parsing: Parsing) {}

  syntaxOf({ kind, opensLine = false }: Leaf): Syntax {
    // With a bar in it, an underlined heading would be a table.
    const place = kind === 'cell' || (kind === 'heading' && opensLine) ? 'cell' : kind === 'title' ? kind : 'paragraph';
    const key = opensLine ? place : place.toUpperCase();
    let syntax = this.syntaxes.get(key);
    if (!syntax) {
      const join: Syntax['join'] = (parts, copy, { start, end }) =>
        this.write(this.fragile.atomsOf(parts, copy), start, end, opensLine);
      this.syntaxes.set(key, (syntax = { ...ESCAPING[place], join }));
    }
    return syntax;
  }

  private write(found: Atom[], start: number, end: number, opensLine: boolean): string {
    const { source } = this.parsing;
    const before = source[start - 1] ?? '';
    let atoms = tightenEmphasis(found);
    while (atoms.at(-1)?.kind === 'space') atoms.pop();
    atoms.splice(
      0,
      Math.max(
        0,
        atoms.findIndex(({ kind }) => kind !== 'space'),
      ),
    );
    escapeDollars(atoms, source.slice(start, end));
    this.keepApart(atoms, source.slice(end, end + 20));
    this.guardLines(atoms, opensLine && /^$|[\s>:]/.test(before));
    atoms = atoms.filter(({ text }) => text !== '');
    this.keepEmphasis(atoms, start, end);
    // A `!` before the link that follows the segment would make it an image.
    return atoms.reduce((written, { text }) => written + text, '').replace(/!$/, source[end] === '[' ? '\\!' : '!');
  }

  /** Mends the neighbours that together would mean something new. */
  private keepApart(atoms: Atom[], after: string): void {
    atoms.forEach((atom, index) => {
      const [previous, next] = [atoms[index - 1], atoms[index + 1]];
      if (atom.kind === 'address') {
        const following = atoms.slice(index + 1, index + 5).reduce((all, { text }) => all + text.slice(0, 20), '');
        const standsFree =
          /^$|[\s*_~(]$/.test(previous?.text.slice(-1) ?? '') &&
          ENDS_ADDRESS.test(following + (index + 5 < atoms.length ? '…' : after));
        const { source } = this.parsing;
        const asBefore =
          previous?.text.at(-1) === source[atom.start - 1] && next?.text[0] === source[atom.start + atom.text.length];
        if (!standsFree && !(asBefore && ENDS_ADDRESS.test(following + after)))
          atom.text = this.explicitLink(atom.text);
      } else if (atom.kind === 'break') {
        const isStranded =
          !next || next.kind === 'close' || !previous || previous.kind === 'open' || previous.kind === 'break';
        if (isStranded) Object.assign(atom, { kind: 'markup', text: '<br />' });
      }
      if (!previous) return;
      const seam = previous.text.at(-1)! + atom.text[0];
      const wereApart = previous.start < 0 || previous.start + previous.text.length !== atom.start;
      if (!wereApart) return;
      if (seam === '![' && previous.kind === 'text') previous.text = `${previous.text.slice(0, -1)}\\!`;
      else if (seam === '](' && atom.kind === 'text') atom.text = `\\${atom.text}`;
      else if (seam === '][' && previous.kind === 'label') previous.text += '[]';
      else if (/^(?:``|\$\$|\][[(]|!\[)$/.test(seam) && previous.kind !== 'text') previous.text += ZERO_WIDTH_SPACE;
    });
  }

  private explicitLink(address: string): string {
    if (address.startsWith('www.')) return `[${address}](http://${address})`;
    return this.parsing.isMdx ? `[${address}](${address})` : `<${address}>`;
  }

  /** Nothing may start a block, at the segment's start or after a line wrap that has moved. */
  private guardLines(atoms: Atom[], startsLine: boolean): void {
    const { source, isMdx } = this.parsing;
    let isFirstLine = startsLine;
    let lineHasText = !startsLine;
    atoms.forEach((atom, index) => {
      const { kind, text } = atom;
      if (kind === 'space') {
        if (startsLine) {
          // A second wrap would leave a blank line.
          atom.text = '';
        } else if (/[\r\n]/.test(text)) {
          const next = atoms[index + 1]!;
          // A line of tags alone is a block.
          const endsTags = !lineHasText && (isMdx || isFirstLine) && /[>}]$/.test(atoms[index - 1]!.text.slice(-1));
          const wrappedAsBefore = next.start >= 0 && source.endsWith(text, next.start);
          const startsBlock =
            next.start >= 0 &&
            ((isMdx && /^[<{]/.test(next.text)) || (!wrappedAsBefore && MARKUP_STARTS_BLOCK.test(next.text)));
          if (endsTags || startsBlock || next.kind === 'break') atom.text = ' ';
          else [startsLine, isFirstLine, lineHasText] = [true, false, false];
        }
        return;
      }
      if (kind === 'text' && startsLine) {
        atom.text = text.replace(STARTS_BLOCK, escapeCharacter);
        if (isMdx && isFirstLine) atom.text = atom.text.replace(STARTS_MODULE, reference);
      } else if (
        startsLine &&
        atoms[index - 1]?.kind !== 'space' &&
        MARKUP_STARTS_BLOCK.test(text) &&
        !/(?:^|[\r\n])[\s>]*$/.test(source.slice(Math.max(0, atom.start - 20), atom.start))
      ) {
        atom.text = ZERO_WIDTH_SPACE + text;
      } else if (kind === 'text' && !lineHasText && text.startsWith(':') && atoms[index - 1]?.text.endsWith(']')) {
        // `[label]: text` would be a definition.
        atom.text = reference(':') + text.slice(1);
      }
      startsLine = kind === 'break' || (kind === 'markup' && /[\r\n][\s>]*$/.test(text.slice(-40)));
      lineHasText = !startsLine && (lineHasText || kind === 'text');
    });
  }

  private keepEmphasis(atoms: Atom[], start: number, end: number): void {
    const { parsing, fragile } = this;
    const { source } = parsing;
    const hasOwn = atoms.some(({ kind }) => kind === 'open' || kind === 'close');
    const isPlain = !hasOwn || mendEmphasis(atoms, source[start - 1] ?? '', source[end] ?? '');
    const [from, to] = fragile.emphasisAround(start, end);
    if (isPlain && from === start) return;
    if (start - from + to - end > LONGEST_CONTEXT) return writeEmphasisAsHtml(atoms);
    const asInSource = (...part: [number, number]): Atom[] =>
      fragile.atomsOf([part], (...range) => source.slice(...range), true);
    const isSound = (): boolean =>
      readsAsMeant([...asInSource(from, start), ...atoms, ...asInSource(end, to)], parsing);
    if (isSound()) return;
    writeEmphasisAsHtml(atoms);
    if (from === start || isSound()) return;
    // The delimiters around the segment cannot change. To them, the character itself is a letter.
    atoms.unshift({ kind: 'text', text: '\u200B', start: -1 });
    atoms.push(atoms[0]!);
  }
}

/** Two dollar signs could enclose a formula, unless each is before an amount. An author's own escapes are kept. */
function escapeDollars(atoms: readonly Atom[], source: string): void {
  const texts = atoms.filter(({ kind, text }) => kind === 'text' && text.includes('$'));
  if (texts.length === 0) return;
  const isEscaped = source.includes('\\$');
  const signs = atoms.flatMap(({ text }) => text.match(/\$/g) ?? []);
  const mayEnclose = signs.length > 1 && texts.some(({ text }) => /\$(?!\d)/.test(text));
  if (!isEscaped && !mayEnclose) return;
  for (const atom of texts) atom.text = atom.text.replaceAll('$', () => (isEscaped ? '\\$' : reference('$')));
}
