import type { Visitor } from '../ooxml/drawing.js';
import type { PartReading } from '../ooxml/part-reading.js';
import type { XmlElement } from '../ooxml/xml-tree.js';

/** By the type of a shape's placeholder. */
const ROLES = new Map([
  ['title', 'title'],
  ['ctrTitle', 'title'],
  ['subTitle', 'heading'],
  ['hdr', 'header'],
  ['ftr', 'footer'],
]);
/** In a layout or a master, only these placeholders hold text for slides. The others hold a prompt for the author. */
export const SHOWN_ON_SLIDES = ['hdr', 'ftr', 'dt', 'sldNum'];
const PROMPT = 'prompt';

export function placeholderTypeOf(element: XmlElement): string | undefined {
  const placeholder = element.name === 'p:sp' ? element.child('p:nvSpPr')?.child('p:nvPr')?.child('p:ph') : undefined;
  return placeholder && (placeholder.attribute('type') ?? 'obj');
}

/** For a slide and all that hangs on it. */
export function slideVisitor(reading: PartReading): Visitor {
  return (element, about) => {
    // The comments of PowerPoint before 2021 are plain text.
    if (element.name === 'p:text') reading.addText(element, about);
    const role = ROLES.get(placeholderTypeOf(element) ?? '');
    return role ? { ...about, role } : undefined;
  };
}

/** For a layout or a master. A prompt's list styles are still read, since slides take their alignment from them. */
export const templateVisitor: Visitor = (element, about) => {
  if (element.name === 'a:p') return about.role === PROMPT ? false : undefined;
  const type = placeholderTypeOf(element);
  if (type === undefined) return undefined;
  return { ...about, role: SHOWN_ON_SLIDES.includes(type) ? ROLES.get(type) : PROMPT };
};

export function presentationVisitor(reading: PartReading): Visitor {
  return (element) => {
    if (element.localName === 'section' || element.name === 'p:custShow') {
      reading.addAttribute(element, 'name', { role: 'heading' });
    }
    return undefined;
  };
}
