import { decodeXML } from 'entities/decode';
import { BRANCH, WORD } from '../../kit/standing.js';
import type { About } from '../../ooxml/part-reading.js';
import type { Inline, Style } from '../../ooxml/runs.js';
import type { XmlElement } from '../../ooxml/xml-tree.js';
import { decodeString, inlineOf, readRuns, writeRun, writeString } from '../strings.js';
import { below, type BookPart, contentOf } from './book-part.js';

const PLAIN: Style = { key: '', write: writeString };

function aboutOf(comment: XmlElement, sheetName: string): About {
  return { section: `${sheetName}!${comment.attribute('ref') ?? ''}`, role: 'comment' };
}

/** Notes. Excel starts each with its author's name, which is kept. */
export function readComments(part: BookPart, root: XmlElement, sheetName: string): void {
  const authors = new Set(below(root, 'author').map(({ text }) => `${text}:`));
  for (const comment of below(root, 'comment')) {
    const text = comment.child('x:text');
    const content = text?.children.filter(({ name }) => name !== 'x:phoneticPr') ?? [];
    if (!text || content.length === 0) continue;
    const { prefix } = text;
    const inlines = readRuns(text).map((run, index): Inline => {
      if (index > 0 || !authors.has(run.text.trim())) return inlineOf(run, (each) => writeRun(each, prefix));
      return { kind: 'opaque', standing: BRANCH, write: () => writeRun(run, prefix) };
    });
    part.reading.addParagraph(
      { start: content[0]!.start, end: content.at(-1)!.end },
      inlines,
      aboutOf(comment, sheetName),
    );
  }
}

/** A mention of a person is kept, and its position in the text follows it. */
export function readThreadedComments({ reading }: BookPart, root: XmlElement, sheetName: string): void {
  for (const comment of below(root, 'threadedComment')) {
    const [element] = below(comment, 'text');
    if (!element) continue;
    const slot = contentOf(element);
    const startOf = (mention: XmlElement): number => Number(mention.attribute('startIndex'));
    const inlines: Inline[] = [];
    let position = 0;
    for (const mention of below(comment, 'mention').sort((one, other) => startOf(one) - startOf(other))) {
      const start = startOf(mention);
      if (!(start >= position)) continue;
      const name = slot.text.slice(start, start + Number(mention.attribute('length')));
      inlines.push({ kind: 'text', text: slot.text.slice(position, start), style: PLAIN });
      inlines.push({ kind: 'opaque', standing: WORD, write: () => writeString(name) });
      position = start + name.length;
      const earlier = slot.text.slice(0, start).split(name).length;
      reading.rewrite(mention.locate('startIndex')!, (output) => {
        const text = decodeString(decodeXML(output.copy(slot.start, slot.end)));
        const index = text.split(name, earlier).join(name).length;
        return index === start ? undefined : `"${index}"`;
      });
    }
    inlines.push({ kind: 'text', text: slot.text.slice(position), style: PLAIN });
    reading.addParagraph(slot, inlines, aboutOf(comment, sheetName));
  }
}
