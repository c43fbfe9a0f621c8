import fc from 'fast-check';
import { defineLimits, measure, type LimitOverrides, type Unit } from '../../src/core/limits.js';
import { bundle, FORMS, type FormName } from '../../src/pipeline/packing/forms.js';
import { countSharing, pack, packElements, type Packed } from '../../src/pipeline/packing/pack.js';
import { Gauge } from '../../src/pipeline/packing/request-sizer.js';

const bodyOf = (texts: string[]) => JSON.stringify({ to: 'es', items: texts.map((text, id) => ({ id, text })) });

function gaugeFor(maxima: LimitOverrides, form: FormName = 'markup', unit: Unit = 'codePoints') {
  return new Gauge(defineLimits(unit, maxima), FORMS[form], bodyOf);
}

const textsOf = (request: Packed, { form }: Gauge) =>
  request.map((pieces) =>
    bundle(
      pieces.map(({ text }) => form.encode(text)),
      form,
    ),
  );
const ofItem = (item: number, ...texts: string[]) => texts.map((text) => ({ item, text }));

test('an array that does not fit is divided, and its items never share an element', () => {
  const gauge = gaugeFor({ maxArrayLength: 2 });
  const pieces = ['a', 'b', 'c'].map((text, item) => ({ item, text }));
  expect(pack(pieces, gauge, true).map((request) => textsOf(request, gauge))).toEqual([['a', 'b'], ['c']]);
});

test('segments of one item share an element only as far as the array limit forces them to', () => {
  const pieces = ofItem(0, 'a', 'b', 'c', 'd');
  for (const [gauge, expected] of [
    [gaugeFor({ maxArrayLength: 4 }), ['a', 'b', 'c', 'd']],
    [gaugeFor({ maxArrayLength: 3 }), ['<p>a</p><p>b</p>', 'c', 'd']],
    [gaugeFor({ maxArrayLength: 2, maxItemLength: 16 }), ['<p>a</p><p>b</p>', '<p>c</p><p>d</p>']],
    [gaugeFor({ maxArrayLength: 1 }, 'plain'), ['a\n\nb\n\nc\n\nd']],
  ] as const) {
    expect(pack(pieces, gauge, true).map((request) => textsOf(request, gauge))).toEqual([expected]);
  }
});

test('a request may use its byte limit to the last byte', () => {
  const pieces = ofItem(0, 'é"', '山');
  const bytes = Buffer.byteLength(bodyOf(['é"', '山']));
  expect(pack(pieces, gaugeFor({ maxRequestLength: bytes, maxArrayLength: 9 }), false)).toHaveLength(1);
  expect(pack(pieces, gaugeFor({ maxRequestLength: bytes - 1, maxArrayLength: 9 }), false)).toHaveLength(2);
});

test('a sample stays one element, which takes as many pieces as fit', () => {
  const gauge = gaugeFor({ maxItemLength: 20 }, 'plain');
  const samples = [ofItem(0, 'Ja', 'Gift'), ofItem(1, 'Der Zug ist spät', 'Ja')];
  expect(packElements(samples, gauge).map((request) => textsOf(request, gauge))).toEqual([
    ['Ja\n\nGift', 'Der Zug ist spät\n\nJa'],
  ]);
  expect(countSharing(ofItem(1, 'Der Zug ist spät', 'Ja', 'Gift'), gauge)).toBe(2);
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
        const gauge = gaugeFor(given, form, unit);
        const { limits } = gauge;
        const requests = pack(all, gauge, true);
        expect(requests.flat(2)).toEqual(all);
        for (const request of requests) {
          const texts = textsOf(request, gauge);
          expect(Math.max(...texts.map((each) => measure(each, unit)))).toBeLessThanOrEqual(limits.maxItemLength.max);
          expect(texts.length).toBeLessThanOrEqual(limits.maxArrayLength.max);
          expect(measure(texts.join(''), unit)).toBeLessThanOrEqual(limits.maxTotalLength.max);
          expect(Buffer.byteLength(bodyOf(texts))).toBeLessThanOrEqual(limits.maxRequestLength.max);
          expect(pack(request.flat(), gauge, true)).toEqual([request]);
        }
      },
    ),
    { seed: 3, numRuns: 400 },
  );
});
