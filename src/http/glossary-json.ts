import { parseJson } from '../formats/parse-json.js';
import { isSmall, replyOf, type ThreadReply } from '../runtime/threads/thread-calls.js';
import type { Threads } from '../runtime/threads/threads.js';
import type { Content, Dictionary } from '../glossaries/content.js';
import { decodeList, linesOf } from '../glossaries/encoding.js';
import { readJsonGlossary } from '../glossaries/files/json.js';

export interface JsonFile {
  bytes: Uint8Array;
  charset?: string;
}

/** A map of terms would be rebuilt in one long stretch as it leaves the thread. Text can be read with breaks. */
type Flat = Omit<Content, 'dictionaries'> & { dictionaries: (Omit<Dictionary, 'terms'> & { text: string })[] };

/** JSON is parsed without a break, so a large file is read in a thread. */
export async function readJsonFile(file: JsonFile, tenant: string, threads: Pick<Threads, 'run'>): Promise<Content> {
  if (isSmall(file.bytes.length)) return readJsonGlossary(parseJson(file.bytes, file.charset));
  const flat = await threads.run<Flat>({
    tenant,
    module: new URL(import.meta.url),
    input: file,
    work: file.bytes.length,
  });
  const dictionaries: Dictionary[] = [];
  for (const { text, ...pair } of flat.dictionaries) dictionaries.push({ ...pair, terms: await decodeList(text) });
  return { ...flat, dictionaries };
}

/** What the thread does. */
export default function run({ bytes, charset }: JsonFile): Promise<ThreadReply> {
  return replyOf(async (): Promise<Flat> => {
    const content = await readJsonGlossary(parseJson(bytes, charset));
    const dictionaries = content.dictionaries.map(({ terms, ...pair }) => ({
      ...pair,
      text: linesOf(terms).join('\n'),
    }));
    return { ...content, dictionaries };
  });
}
