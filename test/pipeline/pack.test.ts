import fc from 'fast-check';
import { defineLimits, measure, type LimitOverrides, type Unit } from '../../src/core/limits.js';
import { bundle, FORMS, type FormName } from '../../src/pipeline/packing/forms.js';
import { countSharing, pack, packElements, type Packed } from '../../src/pipeline/packing/pack.js';
import { RequestSizer } from '../../src/pipeline/packing/request-sizer.js';

const bodyOf = (texts: string[]) => JSON.stringify({ to: 'es', items: texts.map((text, id) => ({ id, text })) });

function sizerFor(maxima: LimitOverrides, form: FormName = 'markup', unit: Unit = 'codePoints') {
  return new RequestSizer(defineLimits(unit, maxima), FORMS[form], bodyOf);
}

const textsOf = (request: Packed, { form }: RequestSizer) =>
  request.map((pieces) =>
    bundle(
      pieces.map(({ text }) => form.encode(text)),
      form,
    ),
  );
const ofItem = (item: number, ...texts: string[]) => texts.map((text) => ({ item, text }));

test('an array that does not fit is divided, and its items never share an element', () => {
  const sizer = sizerFor({ maxArrayLength: 2 });
  const pieces = ['a', 'b', 'c'].map((text, item) => ({ item, text }));
  expect(pack(pieces, sizer, true).map((request) => textsOf(request, sizer))).toEqual([['a', 'b'], ['c']]);
});

test('segments of one item share an element only as far as the array limit forces them to', () => {
  const pieces = ofItem(0, 'a', 'b', 'c', 'd');
  for (const [sizer, expected] of [
    [sizerFor({ maxArrayLength: 4 }), ['a', 'b', 'c', 'd']],
    [sizerFor({ maxArrayLength: 3 }), ['<p>a</p><p>b</p>', 'c', 'd']],
    [sizerFor({ maxArrayLength: 2, maxItemLength: 16 }), ['<p>a</p><p>b</p>', '<p>c</p><p>d</p>']],
    [sizerFor({ maxArrayLength: 1 }, 'plain'), ['a\n\nb\n\nc\n\nd']],
  ] as const) {
    expect(pack(pieces, sizer, true).map((request) => textsOf(request, sizer))).toEqual([expected]);
  }
});

test('a request may use its byte limit to the last byte', () => {
  const pieces = ofItem(0, 'é"', '山');
  const bytes = Buffer.byteLength(bodyOf(['é"', '山']));
  expect(pack(pieces, sizerFor({ maxRequestLength: bytes, maxArrayLength: 9 }), false)).toHaveLength(1);
  expect(pack(pieces, sizerFor({ maxRequestLength: bytes - 1, maxArrayLength: 9 }), false)).toHaveLength(2);
});

test('a sample stays one element, which takes as many pieces as fit', () => {
  const sizer = sizerFor({ maxItemLength: 20 }, 'plain');
  const samples = [ofItem(0, 'Ja', 'Gift'), ofItem(1, 'Der Zug ist spät', 'Ja')];
  expect(packElements(samples, sizer).map((request) => textsOf(request, sizer))).toEqual([
    ['Ja\n\nGift', 'Der Zug ist spät\n\nJa'],
  ]);
  expect(countSharing(ofItem(1, 'Der Zug ist spät', 'Ja', 'Gift'), sizer)).toBe(2);
});

test('for any pieces and limits, no request breaks one, order holds, and a request packs to itself', () => {
  const text = fc.array(fc.constantFrom('a', 'é', '山', '𐐀', '"', '\\', '&amp;', ' <x1/>b'), {
    minLength: 1,
    maxLength: 8,
  });
  const pieces = fc.array(fc.record({ item: fc.constantFrom(0, 0, 0, 1), text: text.map((atoms) => atoms.join('')) }), {
    maxLength: 120,
    size: 'max',
  });
  const between = (min: number, max: number) => fc.option(fc.integer({ min, max }), { nil: undefined });
  const maxima = fc.record({
    maxItemLength: between(60, 200),
    maxArrayLength: between(1, 14),
    maxTotalLength: between(60, 600),
    maxRequestLength: between(120, 900),
  });
  fc.assert(
    fc.property(
      pieces,
      maxima,
      fc.constantFrom('markup', 'plain' as const),
      fc.constantFrom('codePoints', 'utf16', 'bytes' as const),
      (all, given, form, unit) => {
        const sizer = sizerFor(given, form, unit);
        const { limits } = sizer;
        const requests = pack(all, sizer, true);
        expect(requests.flat(2)).toEqual(all);
        const sent = requests.map((request) => textsOf(request, sizer));
        const largest = (size: (texts: string[]) => number | number[]) => Math.max(0, ...sent.flatMap(size));
        expect(largest((texts) => texts.map((each) => measure(each, unit)))).toBeLessThanOrEqual(
          limits.maxItemLength.max,
        );
        expect(largest((texts) => texts.length)).toBeLessThanOrEqual(limits.maxArrayLength.max);
        expect(largest((texts) => measure(texts.join(''), unit))).toBeLessThanOrEqual(limits.maxTotalLength.max);
        expect(largest((texts) => Buffer.byteLength(bodyOf(texts)))).toBeLessThanOrEqual(limits.maxRequestLength.max);
        expect(requests.map((request) => pack(request.flat(), sizer, true))).toEqual(requests.map((each) => [each]));
      },
    ),
    { seed: 3, numRuns: 400 },
  );
});
