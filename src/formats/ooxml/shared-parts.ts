import type { DocumentOptions } from '../document.js';
import { wordSet } from '../kit/tags.js';
import type { Part } from '../zip/join-parts.js';
import { officeLanguage } from './languages.js';
import type { OfficePackage } from './package.js';

/** The relationships that lead to charts and SmartArt, whose parts `readDrawing` reads whole. */
export const DRAWING_PARTS = wordSet('chart chartEx chartUserShapes diagramData diagramDrawing');

const PROSE = ['dc:title', 'dc:subject', 'dc:description'];

/** The file's title, subject and description, and any further properties that `isShown` names. */
export async function readCoreProperties(
  file: OfficePackage,
  options: DocumentOptions,
  isShown: (localName: string) => boolean = () => false,
): Promise<Part[]> {
  const core = (await file.relationships('')).find(({ type }) => type === 'core-properties');
  if (!core) return [];
  const part = await file.readPart(core.target, options, (reading, root) => {
    for (const property of root.children) {
      const { name, localName, contentStart: start, contentEnd: end } = property;
      if (name === 'dc:language') {
        if (start < end) reading.followTarget({ start, end }, ({ target }) => officeLanguage(target));
      } else if (PROSE.includes(name) || isShown(localName)) {
        reading.addText(property, { role: localName });
      }
    }
  });
  return [part];
}
