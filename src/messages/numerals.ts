const DIGIT = /\p{Nd}/u;
const GROUP = String.raw`[.,'’\u066C\s]?`;
const POINT = String.raw`[.,\u066B]`;

/** Where a text has `number`, however it is written: `1 000 000`, `1,5`, `٣` or `３`. Gives each start and end. */
export function findNumber(text: string, number: number): [number, number][] {
  const [whole = '', fraction] = String(number).split('.');
  const digits = (whole.length > 3 ? [...whole].join(GROUP) : whole) + (fraction ? POINT + fraction : '');
  const pattern = new RegExp(String.raw`(?<!\d|\d${POINT})${digits}(?!\d|${POINT}\d)`, 'g');
  return [...inAsciiDigits(text).matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]);
}

/** As the source language writes it, without grouping, which engines take for a decimal point. */
export function writeNumber(number: number, locale: string): string {
  if (Number.isInteger(number)) return String(number);
  return number.toLocaleString(locale, { numberingSystem: 'latn' });
}

/** Unicode keeps each script's digits in a row of ten. The length stays the same. */
function inAsciiDigits(text: string): string {
  return text.replace(/(?=\p{Nd})[\x80-\uFFFF]/gu, (digit) => {
    let value = 0;
    while (DIGIT.test(String.fromCharCode(digit.charCodeAt(0) - value - 1))) value++;
    return String(value % 10);
  });
}
