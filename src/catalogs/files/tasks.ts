import { exportFile } from '../../locale-files/export-file.js';
import { localeOfFile, readFiles } from '../../locale-files/read-files.js';
import { replyOf, type ThreadReply } from '../../runtime/threads/thread-calls.js';

export const TASKS = { readFiles, localeOfFile, exportFile };

/** What a thread does with large files. */
export default function run({ name, input }: { name: keyof typeof TASKS; input: unknown }): Promise<ThreadReply> {
  return replyOf(() => TASKS[name](input as never));
}
