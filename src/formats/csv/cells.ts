import type { Spelling } from '../data/tree.js';
import type { Syntax } from '../kit/syntax.js';
import type { Cell } from './scan-csv.js';

const BARE: Syntax = { escape: (text) => text };
const QUOTED: Syntax = { escapes: /""/g, unescape: () => '"', escape: (text) => text.replaceAll('"', '""') };
/** https://owasp.org/www-community/attacks/CSV_Injection */
const FORMULA = /^\s*([=+\-@＝＋－＠])/;

export function isFormula({ text }: Cell): boolean {
  return /^\s*=/.test(text);
}

/** Quotes a translated cell if it needs that, and keeps a spreadsheet from running it. */
export function cellSpeller(delimiter: string): (cell: Cell) => Spelling {
  // Many readers of tab-separated files know no quoting, and the rest heed only a quote that comes first.
  const needsQuotes = delimiter === '\t' ? /^"|[\t\r\n]/ : new RegExp(`[${delimiter}"\\r\\n]`);
  const finishers = new Map<string, (written: string) => string>();

  function finisher(isQuoted: boolean, ownSign: string | undefined): (written: string) => string {
    return (written) => {
      const content = isQuoted ? written.slice(1, -1) : written;
      const sign = FORMULA.exec(content)?.[1];
      // A cell that began with a bullet or a handle keeps it.
      const safe = sign === undefined || sign === ownSign ? content : `'${content}`;
      return isQuoted ? `"${safe}"` : needsQuotes.test(safe) ? `"${QUOTED.escape(safe)}"` : safe;
    };
  }

  return ({ start, end, isQuoted, text }) => {
    const sign = FORMULA.exec(text)?.[1];
    const key = `${isQuoted} ${sign}`;
    if (!finishers.has(key)) finishers.set(key, finisher(isQuoted, sign));
    return {
      content: isQuoted ? [start + 1, end - 1] : [start, end],
      syntax: isQuoted ? QUOTED : BARE,
      finish: finishers.get(key),
    };
  };
}
