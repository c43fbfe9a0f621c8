import type { PartReading } from '../ooxml/part-reading.js';
import { escapeAttribute, type XmlElement } from '../ooxml/xml-tree.js';
import { valueOf } from './properties.js';

/** The words in the settings of a form field, each with the most characters that Word allows it. */
export function readFormField(reading: PartReading, settings: XmlElement): void {
  function read(element: XmlElement | undefined, role: string, most: number): void {
    const place = element?.locate('w:val');
    const text = element?.attribute('w:val');
    if (!place || !text) return;
    reading.addString(place, text, (words) => `"${escapeAttribute(words.length > most ? text : words)}"`, { role });
  }

  for (const entry of settings.descendants('w:listEntry')) read(entry, 'option', 255);
  // Word puts this back in the field whenever the form is reset. For a date or a number it is a value.
  const input = settings.child('w:textInput');
  if ((valueOf(input, 'w:type') || 'regular') === 'regular') read(input?.child('w:default'), 'label', 255);
  for (const [name, most] of Object.entries({ 'w:helpText': 255, 'w:statusText': 138 })) {
    const help = settings.child(name);
    // The other type names an entry of AutoText.
    if (help?.attribute('w:type') !== 'autoText') read(help, 'tooltip', most);
  }
}
