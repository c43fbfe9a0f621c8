import type { FormatBench } from './harness.js';

export default (['text', 'html', 'xml'] as const).map((format): FormatBench => ({
  format,
  write: (writer, bytes) => writer.document(format, bytes).toString(),
}));
