import { readDocument } from '../support/read-document.js';
import { echo, translate } from './engines.js';

test.each([
  ['<option>Small<option value=m>Medium', '<option value="Small">SMALL<option value=m>MEDIUM'],
  [
    '<option>\n Salt &amp;\n "lime" </option>',
    '<option value="Salt &amp; &quot;lime&quot;">\n SALT &amp;\n "LIME" </option>',
  ],
  ['<option>12</option><option>{{ size }}</option>', '<option>12</option><option>{{ size }}</option>'],
  ['<option :value="a">Small', '<option :value="a">SMALL'],
  ['<option {% if a %}selected="a"{% endif %}>Small', '<option value="Small" {% if a %}selected="a"{% endif %}>SMALL'],
  [
    '<input type=submit value=Go><input type=reset name=a value=Undo>',
    '<input type=submit value="GO"><input type=reset name=a value="UNDO">',
  ],
  ['<input type=submit name=a value="Go" translate="yes">', '<input type=submit name=a value="GO" translate="yes">'],
  ['<textarea name=a placeholder="Note"></textarea>', '<textarea name=a placeholder="NOTE"></textarea>'],
  ['<meta charset=latin1><form>', '<meta charset=utf-8><form accept-charset="latin1">'],
])('%s becomes %s, with no warning about forms', (source, expected) => {
  expect(translate(source, 'html')).toBe(expected);
  expect(readDocument(source, 'html', {}).warnings.map(({ code }) => code)).not.toContain('form_value_kept');
});

test.each([
  '<input type=submit name=action value=Delete>',
  '<textarea name=note>Dear team</textarea>',
  '<select><option>{{ count }} nights</select>',
])('the text of %s is posted, so it stays, and a warning says so', (source) => {
  expect(translate(source, 'html')).toBe(source);
  expect(readDocument(source, 'html', {}).warnings).toMatchObject([{ code: 'form_value_kept', line: 1 }]);
});

test('an option whose text does not change gains nothing', () => {
  expect(translate('<option>Small', 'html', echo)).toBe('<option>Small');
});

test('options keep their values in XHTML and in HTML that XML holds', () => {
  expect(translate('<html lang="en"><option>Tea</option></html>', 'xml')).toContain('<option value="Tea">TEA<');
  expect(translate('<s>&lt;option>A &amp;amp; b&lt;/option></s>', 'xml')).toBe(
    '<s>&lt;option value="A &amp;amp; b">A &amp;amp; B&lt;/option></s>',
  );
});
