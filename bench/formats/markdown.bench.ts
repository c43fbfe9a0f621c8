import type { Writer } from '../documents.js';
import { type FormatBench, repeatTo } from './harness.js';

/** A section of a manual: wrapped prose with emphasis, code and links, a list, a table and a code block. */
function section({ phrase }: Writer, index: number): string {
  const line = () => `The ${phrase(8, 13)}`;
  return `## ${phrase(2, 6)}

${line()}
${line()} **${phrase(1, 3)}** and \`option_${index}\`.
${line()}
[${phrase(1, 4)}](../guide/page-${index}.md#part) ${phrase(4, 8)}.

- ${line()}.
- ${phrase(2, 5)} _${phrase(1, 3)}_ ${phrase(2, 5)}.

> ${line()}
> ${phrase(6, 12)}.

| ${phrase(1, 3)} | ${phrase(1, 3)} |
| --- | --- |
| \`key_${index}\` | ${phrase(4, 9)} |

\`\`\`sh
run --step ${index}
\`\`\`

`;
}

export default [
  {
    format: 'markdown',
    write: (writer, bytes) => repeatTo(bytes, (index) => section(writer, index)),
    peer: {
      name: 'po4a',
      // One pass reads the document and writes it again. With no translations it does less than it would in use.
      commands: (file) => [
        [
          'po4a-translate',
          '-f',
          'text',
          '-o',
          'markdown',
          '-M',
          'UTF-8',
          '-k',
          '0',
          '-m',
          file,
          '-p',
          '/dev/null',
          '-l',
          'out.md',
        ],
      ],
    },
  },
  {
    format: 'mdx',
    write: (writer, bytes) =>
      repeatTo(
        bytes,
        (index) => `<Tab label="${writer.phrase(1, 4)}" order={${index}}>\n\n${section(writer, index)}</Tab>\n\n`,
      ),
  },
] satisfies FormatBench[];
