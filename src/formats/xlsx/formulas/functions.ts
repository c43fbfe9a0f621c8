import { wordSet } from '../../kit/tags.js';
import { type Area, LAST_ROW, wholeSheet } from '../areas.js';
import { matching, meeting, searching, WILDCARD } from './criteria.js';
import {
  anyOf,
  isArea,
  joined,
  MADE_TEXT,
  NUMBER,
  type Reason,
  type Source,
  type Use,
  type Value,
  withoutOwnLiterals,
} from './values.js';

/** They skip text, or ask only whether there is any. */
const BLIND = wordSet(`
  SUM SUMSQ SUMPRODUCT PRODUCT AVERAGE AVERAGEA MIN MINA MAX MAXA MEDIAN MODE MODE.SNGL COUNT COUNTA COUNTBLANK
  SUBTOTAL AGGREGATE LARGE SMALL RANK RANK.EQ RANK.AVG STDEV STDEVP STDEV.S STDEV.P VAR VARP VAR.S VAR.P PERCENTILE
  PERCENTILE.INC PERCENTILE.EXC QUARTILE QUARTILE.INC QUARTILE.EXC PERCENTRANK CORREL SLOPE INTERCEPT RSQ FREQUENCY
  GEOMEAN FORECAST FORECAST.LINEAR TREND LINEST NPV IRR XNPV XIRR MIRR MMULT ROW ROWS COLUMN COLUMNS AREAS N TYPE
  ISBLANK ISTEXT ISNONTEXT ISNUMBER ISLOGICAL ISERROR ISERR ISNA ISREF ISFORMULA ERROR.TYPE`);
/** They read their arguments as numbers, dates or truth values. */
const NUMERIC = wordSet(`
  AND OR XOR NOT TRUE FALSE NA ABS SIGN INT TRUNC ROUND ROUNDUP ROUNDDOWN MROUND CEILING CEILING.MATH FLOOR FLOOR.MATH
  EVEN ODD ISEVEN ISODD MOD QUOTIENT POWER SQRT EXP LN LOG LOG10 PI SIN COS TAN ASIN ACOS ATAN ATAN2 RADIANS DEGREES
  FACT COMBIN RAND RANDBETWEEN SEQUENCE DATE TIME TODAY NOW YEAR MONTH DAY HOUR MINUTE SECOND WEEKDAY WEEKNUM
  ISOWEEKNUM EDATE EOMONTH DAYS DAYS360 YEARFRAC WORKDAY NETWORKDAYS PMT IPMT PPMT PV FV RATE NPER SLN`);
/** They read characters, and give a number or a truth value. */
const MEASURING = wordSet(
  'FIND FINDB SEARCH SEARCHB LEN LENB EXACT CODE UNICODE VALUE NUMBERVALUE DATEVALUE TIMEVALUE DATEDIF',
);
const EDITING = wordSet(`
  LEFT RIGHT MID LEFTB RIGHTB MIDB UPPER LOWER PROPER TRIM CLEAN SUBSTITUTE REPLACE REPT TEXT TEXTBEFORE TEXTAFTER
  TEXTSPLIT`);
/** They give some of their first argument. */
const PICKING = wordSet('INDEX TRANSPOSE T TAKE DROP CHOOSECOLS CHOOSEROWS TOCOL TOROW SINGLE ANCHORARRAY');

/**
 * What a function gives, and adds to `uses` what it does with text. The arguments of a function that is not known here
 * are left as they are, which is always safe.
 */
export function applyFunction(name: string, values: readonly Value[], uses: Use[]): Value {
  const [first = NUMBER, second = NUMBER, third, fourth] = values;
  const asNumbers = (some: readonly Value[]): void => void uses.push({ kind: 'number', ...anyOf(some) });
  const fixed = (reason: Reason, some = values): Use => ({
    kind: 'fixed',
    reason,
    sources: withoutOwnLiterals(anyOf(some)),
  });
  const lookUp = (sources: readonly Source[], how: 'match' | 'equal' | 'sorted'): void => {
    uses.push(...(how === 'match' ? matching(first, sources) : [{ kind: how, sought: first.sources, sources }]));
  };
  const criteria = (from: number): void => {
    for (let at = from; at + 1 < values.length; at += 2) uses.push(...meeting(values[at + 1]!, values[at]!.sources));
  };
  const everyOther = (from: number): Value[] => values.filter((_, at) => at >= from && (at - from) % 2 === 0);

  switch (name) {
    case 'IF':
    case 'CHOOSE':
      asNumbers([first]);
      return anyOf(values.slice(1));
    case 'IFS':
      asNumbers(everyOther(0));
      return anyOf(everyOther(1));
    case 'IFERROR':
    case 'IFNA':
    case 'VSTACK':
    case 'HSTACK':
      return anyOf(values);
    case 'FILTER':
      asNumbers([second]);
      return anyOf([first, third]);
    case 'SWITCH': {
      const cases = everyOther(1);
      const otherwise = values.length % 2 === 0 ? cases.pop() : undefined;
      lookUp(anyOf(cases).sources, 'equal');
      return anyOf([...everyOther(2), otherwise]);
    }
    case 'UNIQUE':
      lookUp(first.sources, 'equal');
      return anyOf([first]);
    case 'SORT':
    case 'SORTBY': {
      const { sources } = name === 'SORT' ? first : anyOf(everyOther(1));
      uses.push({ kind: 'fixed', reason: 'order', sources });
      return anyOf([first]);
    }
    case 'VLOOKUP':
    case 'HLOOKUP':
      lookUp(lineOf(second, name, 1), fourth?.number === 0 ? 'match' : 'sorted');
      return { sources: lineOf(second, name, third?.number) };
    case 'LOOKUP':
      lookUp(second.sources, 'sorted');
      return anyOf([third ?? second]);
    case 'MATCH':
      lookUp(second.sources, third?.number === 0 ? 'match' : 'sorted');
      return NUMBER;
    case 'XLOOKUP':
    case 'XMATCH': {
      const [mode, direction] = values.slice(name === 'XMATCH' ? 2 : 4).map(({ number }) => number ?? NaN);
      const isLinear = Math.abs(direction ?? 1) <= 1;
      if (mode === 3) uses.push(fixed('pattern', [first, second]));
      lookUp(second.sources, isLinear && (mode ?? 0) === 0 ? 'equal' : isLinear && mode === 2 ? 'match' : 'sorted');
      return name === 'XMATCH' ? NUMBER : anyOf([third, fourth]);
    }
    case 'COUNTIF':
    case 'COUNTIFS':
    case 'SUMIF':
    case 'AVERAGEIF':
      criteria(0);
      return NUMBER;
    case 'SUMIFS':
    case 'AVERAGEIFS':
    case 'MAXIFS':
    case 'MINIFS':
      criteria(1);
      return NUMBER;
    case 'CONCATENATE':
    case 'CONCAT':
      return joined(values);
    case 'TEXTJOIN':
      return { ...joined(values), operands: values.slice(2) };
    case 'HYPERLINK':
      uses.push(fixed('address', [first]));
      return values.length > 1 ? anyOf([second]) : MADE_TEXT;
    case 'OFFSET':
      return { sources: first.sources.filter(isArea).map((area) => reachOfOffset(area, third, values[4])) };
    case 'TRIM':
    case 'LEN': {
      const use = fixed('characters');
      uses.push(use);
      return { ...(name === 'LEN' ? NUMBER : MADE_TEXT), unlessZero: [use, ...(first.unlessZero ?? [])] };
    }
    case 'SEARCH':
      if (!first.literal || third) break;
      uses.push(searching(first.literal.text, second.sources));
      if (!WILDCARD.test(first.literal.text)) lookUp(first.sources, 'equal');
      return NUMBER;
  }
  if (BLIND.has(name)) {
    // A text that is joined in the call itself is read as a number, unlike a cell's.
    asNumbers(values.filter(({ operands }) => operands));
    return NUMBER;
  }
  if (NUMERIC.has(name)) {
    asNumbers(values);
    return NUMBER;
  }
  if (PICKING.has(name)) return anyOf([first]);
  uses.push(fixed(MEASURING.has(name) || EDITING.has(name) ? 'characters' : 'function'));
  return MEASURING.has(name) ? NUMBER : MADE_TEXT;
}

/** One column or row of a lookup's table, if it is known which. */
function lineOf({ area, corner, sources }: Value, lookup: string, line: number | undefined): readonly Source[] {
  const [reach] = sources;
  if (!area || !line || !reach || !isArea(reach)) return sources;
  const offset = Math.floor(line) - 1;
  const { top, bottom, left, right } = corner ?? { ...area, bottom: area.top, right: area.left };
  if (lookup === 'VLOOKUP') return [{ ...reach, left: left + offset, right: right + offset }];
  return [{ ...reach, top: top + offset, bottom: bottom + offset }];
}

function reachOfOffset(area: Area, columns: Value | undefined, width: Value | undefined): Area {
  const [shift, extent] = [columns?.number, width ? width.number : 1];
  if (shift === undefined || extent === undefined || extent < 0) return wholeSheet(area.sheet);
  const right = area.right + shift + Math.max(extent - 1, 0);
  return { sheet: area.sheet, top: 1, bottom: LAST_ROW, left: area.left + shift, right };
}
