import type { BinaryReader } from '../format.js';
import { readDrawing, type Visitor } from '../ooxml/drawing.js';
import { OfficePackage } from '../ooxml/package.js';
import type { About, PartReading } from '../ooxml/part-reading.js';
import { DRAWING_PARTS, readCoreProperties } from '../ooxml/shared-parts.js';
import { inArchive, joinParts, type Part } from '../zip/join-parts.js';
import { damaged } from '../zip/refusals.js';
import { Alignments } from './alignments.js';
import { presentationVisitor, slideVisitor, templateVisitor } from './visitors.js';

const OF_A_SLIDE = new Set(['notesSlide', 'comments', ...DRAWING_PARTS]);
const OF_TEMPLATES = new Set(['slideMaster', 'slideLayout', 'notesMaster', 'handoutMaster', ...DRAWING_PARTS]);
const ROLES = new Map([
  ['notesSlide', 'speaker notes'],
  ['comments', 'comment'],
]);

export const read: BinaryReader = async (bytes, options) => {
  const file = await OfficePackage.open(bytes, 'pptx');
  const alignments = new Alignments();
  const readPart = (name: string, about: About, visitorFor: (reading: PartReading) => Visitor): Promise<Part> =>
    file.readPart(name, options, (reading, root) =>
      readDrawing(reading, root, about, alignments.around(reading, visitorFor(reading))),
    );

  let slideIds: (string | undefined)[] = [];
  const presentation = await file.readPart(file.main, options, (reading, root) => {
    slideIds = root.child('p:sldIdLst')?.children.map((slide) => slide.attribute('r:id')) ?? [];
    readDrawing(reading, root, {}, alignments.around(reading, presentationVisitor(reading)));
  });
  const targets = new Map((await file.relationships(file.main)).map(({ id, target }) => [id, target]));

  const parts: Part[] = [];
  const seen = new Set([file.main.toLowerCase()]);
  for (const [index, id] of slideIds.entries()) {
    const section = `Slide ${index + 1}`;
    const slide = targets.get(id ?? '');
    if (!slide) throw damaged(`slide ${index + 1} is missing`, section);
    if (seen.has(slide.toLowerCase())) continue;
    seen.add(slide.toLowerCase());
    parts.push(await readPart(slide, { section }, slideVisitor));
    for (const { type, target } of await file.reach(slide, OF_A_SLIDE, seen)) {
      const role = ROLES.get(type);
      parts.push(await readPart(target, role ? { section, role } : { section }, slideVisitor));
    }
  }
  for (const { target } of await file.reach(file.main, OF_TEMPLATES, seen)) {
    parts.push(await readPart(target, {}, () => templateVisitor));
  }
  parts.push(presentation, ...(await readCoreProperties(file, options)));
  return inArchive(file.archive, joinParts(parts));
};
