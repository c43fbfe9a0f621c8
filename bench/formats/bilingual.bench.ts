import type { Writer } from '../documents.js';
import { type FormatBench, repeatTo } from './harness.js';

/** It reads a file, gives every entry a changed copy of its source as its target, and writes the file. */
const peer: FormatBench['peer'] = {
  name: "translate-toolkit's podebug",
  commands: (file) => [['podebug', '--progress=none', '--rewrite=xxx', file, `filled-${file}`]],
};

/** As in programs, most messages are labels, some have a placeholder, and one in twenty is a plural. */
function poEntry({ phrase, sentence, below }: Writer, index: number): string {
  const head = `#: src/view${below(99)}.c:${index}\n`;
  if (index % 20 === 0) {
    const words = `${phrase(2, 5)} ${index}x`;
    return `${head}#, c-format\nmsgid "%d ${words}"\nmsgid_plural "%d ${words}s"\nmsgstr[0] ""\nmsgstr[1] ""\n\n`;
  }
  if (index % 5 === 0) return `${head}#, c-format\nmsgid "${phrase(2, 6)} %s ${phrase(2, 6)} ${index}"\nmsgstr ""\n\n`;
  return `${head}msgid "${index % 3 ? phrase(2, 6) : sentence()} ${index}"\nmsgstr ""\n\n`;
}

function xliffUnit({ phrase, sentence }: Writer, index: number): string {
  const plain = index % 3 ? phrase(2, 6) : sentence();
  const source = index % 5 ? plain : `${phrase(2, 6)} <g id="1">${phrase(1, 3)}</g> <x id="2"/> ${phrase(2, 6)}`;
  return `  <trans-unit id="${index}">\n    <source>${source}</source>\n    <note>${phrase(2, 6)}</note>\n  </trans-unit>\n`;
}

function cue({ phrase }: Writer, index: number, point: string): string {
  const time = (seconds: number) => new Date(seconds * 1000).toISOString().slice(11, 23).replace('.', point);
  const text = `${phrase(3, 7)}\n${index % 7 ? phrase(3, 7) : `<i>${phrase(3, 7)}</i>`}${index % 2 ? '.' : ''}`;
  return `${index + 1}\n${time(index / 2)} --> ${time(index / 2 + 0.5)}\n${text}\n\n`;
}

const PO_HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n';
const XLIFF_OPENING = `<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
<file source-language="en" datatype="plaintext" original="app"><body>\n`;

export default [
  { format: 'po', peer, write: (writer, bytes) => PO_HEADER + repeatTo(bytes, (index) => poEntry(writer, index)) },
  {
    format: 'xliff',
    peer,
    write: (writer, bytes) =>
      `${XLIFF_OPENING}${repeatTo(bytes, (index) => xliffUnit(writer, index))}</body></file></xliff>`,
  },
  { format: 'srt', write: (writer, bytes) => repeatTo(bytes, (index) => cue(writer, index, ',')) },
  { format: 'vtt', write: (writer, bytes) => `WEBVTT\n\n${repeatTo(bytes, (index) => cue(writer, index, '.'))}` },
] satisfies FormatBench[];
