import { type Area, LAST_ROW, parseArea, type Spread, wholeSheet } from '../areas.js';
import { applyFunction } from './functions.js';
import { type Mention, type Token, tokenize, UnreadableFormula } from './tokenize.js';
import {
  anyOf,
  isArea,
  isLiteral,
  joined,
  MADE_TEXT,
  NUMBER,
  shared,
  type Use,
  type Value,
  withoutOwnLiterals,
} from './values.js';

/** What a formula's references mean where it stands. */
export interface Scope {
  spread: Spread;
  /** The sheets that a prefix names, or those that a reference without one can be on. */
  sheets(prefix: string | undefined): number[];
  name(name: string, prefix: string | undefined): Value | undefined;
  table(token: Token): Area[];
  everywhere(): Area[];
}

/** A formula, followed without being computed. */
export interface Trace {
  result: Value;
  uses: Use[];
  /** In order: its sheets, its columns, and those of its literals that are shown or compared as whole texts. */
  mentions: Mention[];
  /** The cells that it reads by their position. */
  areas: Area[];
  /** The joins that it makes, from which its stored result can be brought up to date. */
  joins: (readonly Value[])[];
  /** It reads a sheet's name, or finds cells by a name in a text. */
  readsNames: boolean;
  /** One of its literals could be part of a structured reference. */
  quotesBracket: boolean;
}

/** From the loosest to the tightest. */
const LEVELS = [['=', '<>', '<', '>', '<=', '>='], ['&'], ['+', '-', '*', '/', '^']];
/** Excel allows 64 levels of functions. */
const MAX_DEPTH = 200;
/** Excel allows 8,192 characters, before the prefixes that it adds on saving. */
const MAX_LENGTH = 20_000;
const OMITTED: Value = { sources: [], number: 0 };

export function traceFormula(formula: string, scope: Scope): Trace {
  if (formula.length > MAX_LENGTH) throw new UnreadableFormula();
  return new Tracer(tokenize(formula.replace(/^=/, ' ')), scope).trace();
}

class Tracer {
  private at = 0;
  private depth = 0;
  private variables: ReadonlyMap<string, Value> | undefined;
  private readonly found: Trace = {
    result: NUMBER,
    uses: [],
    mentions: [],
    areas: [],
    joins: [],
    readsNames: false,
    quotesBracket: false,
  };

  constructor(
    private readonly tokens: readonly Token[],
    private readonly scope: Scope,
  ) {}

  trace(): Trace {
    const { found } = this;
    found.result = this.list('');
    found.uses = found.uses.filter(({ sources }) => sources.length > 0);
    const read = [found.result, ...found.uses].flatMap((use) => [
      ...use.sources,
      ...('sought' in use ? use.sought : []),
    ]);
    for (const source of new Set(read)) {
      if (isLiteral(source) && source.mention.owner === found) found.mentions.push(source.mention);
    }
    found.mentions.sort((one, other) => one.start - other.start);
    return found;
  }

  private get next(): Token {
    return this.tokens[this.at] ?? this.tokens.at(-1)!;
  }

  private sees(symbols: readonly string[]): boolean {
    return (this.next.kind === 'symbol' || this.next.kind === 'end') && symbols.includes(this.next.text);
  }

  private take(...symbols: string[]): string | undefined {
    return this.sees(symbols) ? this.tokens[this.at++]?.text : undefined;
  }

  /** Expressions up to `closer`, which is empty for the formula's end. */
  private items(closer: string, each?: (values: readonly Value[]) => void): Value[] {
    if (++this.depth > MAX_DEPTH) throw new UnreadableFormula();
    const values: Value[] = [];
    if (!this.sees([closer])) {
      do {
        values.push(this.sees([',', closer]) ? OMITTED : this.expression(0));
        each?.(values);
      } while (this.take(',', ';'));
    }
    if (this.take(closer) === undefined) throw new UnreadableFormula();
    this.depth--;
    return values;
  }

  private list(closer: string): Value {
    const values = this.items(closer);
    return values.length === 1 ? values[0]! : anyOf(values);
  }

  private expression(level: number): Value {
    if (level === LEVELS.length) return this.signed();
    const values = [this.expression(level + 1)];
    while (this.sees(LEVELS[level]!)) {
      const operator = this.tokens[this.at++]!.text;
      values.push(this.expression(level + 1));
      if (level === 0) values.splice(0, 2, this.compare(operator, values[0]!, values[1]!));
    }
    if (values.length === 1) return values[0]!;
    return level === 1 ? this.noteJoin(joined(values)) : this.asNumber(anyOf(values));
  }

  private compare(operator: string, one: Value, other: Value): Value {
    for (const use of (other.number === 0 && one.unlessZero) || []) use.sources = [];
    if (other.literal?.text === '') for (const use of one.unlessZero ?? []) use.sources = [];
    if (other.sources.length > 0) {
      const kind = operator === '=' || operator === '<>' ? 'equal' : 'order';
      this.found.uses.push({ kind, sources: one.sources, sought: other.sources });
    }
    return NUMBER;
  }

  private asNumber({ sources }: Value): Value {
    this.found.uses.push({ kind: 'number', sources });
    return NUMBER;
  }

  private noteJoin(value: Value): Value {
    if (value.operands) this.found.joins.push(value.operands);
    return value;
  }

  private signed(): Value {
    let minuses = 0;
    for (let sign; (sign = this.take('-', '+', '@'));) if (sign === '-') minuses++;
    let value = this.range();
    while (this.take('%')) value = this.asNumber(value);
    if (minuses === 0) return value;
    return value.number === undefined ? this.asNumber(value) : { sources: [], number: value.number * (-1) ** minuses };
  }

  private range(): Value {
    let value = this.operand();
    for (;;) {
      if (this.take('#')) value = anyOf([value]);
      else if (this.take(':')) value = this.between(anyOf([value, this.operand()]));
      else if (this.sees(['('])) value = this.apply('', [value, this.operand()]);
      // A space between two references gives the cells that both have.
      else if (['area', 'name', 'table', 'call'].includes(this.next.kind)) value = anyOf([value, this.operand()]);
      else return value;
    }
  }

  private between({ sources }: Value): Value {
    const areas = sources.filter(isArea);
    const left = areas.reduce((least, area) => Math.min(least, area.left), Infinity);
    const right = areas.reduce((most, area) => Math.max(most, area.right), 0);
    const sheets = new Set(areas.map(({ sheet }) => sheet));
    return this.cells([...sheets].map((sheet) => ({ sheet, top: 1, bottom: LAST_ROW, left, right })));
  }

  private cells(areas: Area[]): Value {
    for (const area of areas) this.found.areas.push(area);
    return { sources: areas };
  }

  private operand(): Value {
    if (this.take('(')) return this.list(')');
    if (this.take('{')) return anyOf(this.items('}'));
    const token = this.next;
    const { kind, text, start, end, sheets } = token;
    this.at++;
    if (sheets) this.found.mentions.push(sheets);
    if (kind === 'call') return this.call(token.isExternal ? '' : text.toUpperCase().replace(/^(?:_XL\w\w\.)+/, ''));
    if (token.isExternal) return MADE_TEXT;
    if (kind === 'error') return NUMBER;
    if (kind === 'number') return { sources: [], number: Number(text) };
    if (kind === 'name') return this.named(token);
    if (kind === 'literal') {
      this.found.quotesBracket ||= text.includes('[');
      const literal: Mention = { kind, start, end, text, owner: this.found };
      return { sources: text ? [{ mention: literal }] : [], literal };
    }
    if (kind === 'table') {
      this.found.mentions.push(...token.columns!);
      const areas = this.scope.table(token);
      return { sources: areas, area: areas.length === 1 ? areas[0] : undefined };
    }
    if (kind !== 'area') throw new UnreadableFormula();
    const on = this.scope.sheets(sheets?.text);
    const { sources } = this.cells(on.map((sheet) => parseArea(sheet, text, this.scope.spread)));
    if (on.length !== 1) return { sources };
    const corner = parseArea(on[0]!, text.split(':')[0]!, this.scope.spread);
    return { sources, area: parseArea(on[0]!, text), reference: text, corner };
  }

  private named({ text, sheets }: Token): Value {
    if (/^(?:true|false)$/i.test(text)) return { sources: [], number: Number(text.length === 4) };
    const value = this.variables?.get(text.toLowerCase()) ?? this.scope.name(text, sheets?.text) ?? MADE_TEXT;
    this.cells(value.sources.filter(isArea));
    return value;
  }

  private call(name: string): Value {
    this.take('(');
    if (name === 'LET') return this.let();
    const areasBefore = this.found.areas.length;
    const values = this.items(')');
    const [first = NUMBER, second] = values;
    if (name === 'TRUE' || name === 'FALSE') return { sources: [], number: Number(name === 'TRUE') };
    if (name === 'FORMULATEXT' || name === 'EVALUATE') throw new UnreadableFormula();
    if (name === 'GETPIVOTDATA') {
      // It finds its cell by the labels, wherever the pivot table has put it.
      if (second?.reference) this.found.areas.splice(areasBefore, this.found.areas.length - areasBefore);
      const { sources } = anyOf(values.map((value) => (value !== second ? value : value.area ? NUMBER : MADE_TEXT)));
      this.found.uses.push({ kind: 'pivot', sources });
      return NUMBER;
    }
    const isLinkByName =
      name === 'HYPERLINK' && !/^(?:https?|mailto):/i.test((first.operands?.[0] ?? first).literal?.text ?? '');
    if (isLinkByName || ['INDIRECT', 'CELL', 'SHEET'].includes(name)) this.found.readsNames = true;
    if (name !== 'INDIRECT') return this.apply(name, values);
    this.found.uses.push({ kind: 'fixed', reason: 'address', sources: withoutOwnLiterals(first) });
    return this.cells(this.reachOfIndirect(first));
  }

  private apply(name: string, values: readonly Value[]): Value {
    const value = this.noteJoin(applyFunction(name, values, this.found.uses));
    if (name === 'OFFSET') this.cells(value.sources.filter(isArea));
    return value;
  }

  /** An address that begins with a column's letters and goes on with a number is on the formula's own sheet. */
  private reachOfIndirect({ operands = [], literal }: Value): Area[] {
    const isLocal =
      /^\$?[A-Z]{1,3}\$?\d+(?::\$?[A-Z]{1,3}\$?\d+)?$/i.test(literal?.text ?? '') ||
      (operands.length === 2 && /^[A-Z]$/i.test(operands[0]!.literal?.text ?? '') && operands[1]!.sources.length === 0);
    return isLocal ? this.scope.sheets(undefined).map(wholeSheet) : this.scope.everywhere();
  }

  private let(): Value {
    const outer = this.variables;
    const variables = (this.variables = new Map(outer));
    let name = '';
    const values = this.items(')', (sofar) => {
      if (sofar.length % 2 === 1) name = this.tokens[this.at - 1]!.text.toLowerCase();
      else variables.set(name, shared(sofar.at(-1)!));
    });
    this.variables = outer;
    return values.at(-1) ?? NUMBER;
  }
}
