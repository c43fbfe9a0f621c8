import type { Writer } from '../documents.js';
import { type FormatBench, repeatTo } from './harness.js';

const record = ({ phrase, paragraph, below }: Writer, index: number) => ({
  id: `item-${index}`,
  title: `The ${phrase(3, 7)}`,
  status: 'published',
  price: below(10_000) / 100,
  url: `https://example.com/items/${index}`,
  body: index % 4 === 0 ? `<p>${paragraph()}</p>` : paragraph(),
});

export default [
  {
    format: 'json',
    write: (writer, bytes) =>
      `[\n${repeatTo(bytes, (index) => `${JSON.stringify(record(writer, index), null, 2)},\n`)}{}]\n`,
  },
  {
    // A Rails file, with one large map and a plural in every twenty entries.
    format: 'yaml',
    write: ({ phrase, sentence }, bytes) =>
      `en:\n${repeatTo(bytes, (index) =>
        index % 20 === 0
          ? `  count_${index}:\n    one: One ${phrase(2, 5)}\n    other: "%{count} ${phrase(2, 5)}"\n`
          : `  message_${index}: ${sentence()}\n`,
      )}`,
  },
  {
    format: 'csv',
    write: (writer, bytes) =>
      `id,title,status,price,url,body\n${repeatTo(
        bytes,
        (index) =>
          `${Object.values(record(writer, index))
            .map((cell) => `"${cell}"`)
            .join()}\n`,
      )}`,
  },
] satisfies FormatBench[];
