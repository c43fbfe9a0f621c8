import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { request } from 'undici';
import { temporaryFolder } from '../test/support/folders.js';
import { CLI } from '../test/support/gateway.js';
import type { Writer } from './documents.js';
import { median, MEGABYTE, row, timeOf, type Row } from './figures.js';
import { built, withRig } from './rig.js';

type Send = (text: string, format?: 'html') => Promise<unknown>;

/** The ways take turns, so that each meets the same gateway. The first is the baseline. */
async function compare(input: string, rounds: number, ways: Record<string, Send>, write: () => Parameters<Send>) {
  const times = Object.keys(ways).map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, send] of Object.values(ways).entries()) {
      const given = write();
      times[index].push(await timeOf(() => send(...given)));
    }
  }
  const [baseline, ...others] = Object.keys(ways);
  return others.map((name, index) =>
    row(`${input} through ${name}, against ${baseline}`, 'ms', median(times[index + 1]), median(times[0])),
  );
}

export function interfaces(writer: Writer): Promise<Row[]> {
  return withRig({}, async ({ gateway: { url }, run }) => {
    const client = new (await built('client/index')).TranspliceClient({ url });
    const folder = await temporaryFolder();
    const post = async (path: string, body: unknown) => {
      const options = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
      const response = await request(url + path, options);
      const answer = await response.body.json();
      if (response.statusCode !== 200) throw new Error(`${path} answered ${JSON.stringify(answer)}`);
    };
    const ways: Record<string, Send> = {
      'the API': (text, format) => run({ text, format }),
      "DeepL's format": (text, format) =>
        post('/v2/translate', { text: [text], source_lang: 'EN', target_lang: 'ES', tag_handling: format }),
      "Intento's format": (text, format) =>
        post('/ai/text/translate', { context: { text, from: 'en', to: 'es', format } }),
      'the client': (text, format) => client.translate({ text, format, from: 'en', to: 'es' }),
    };
    const command: Send = async (text) => {
      const file = join(folder.path, 'page.html');
      await writeFile(file, text);
      const args = [CLI, 'translate', file, '--from', 'en', '--to', 'es', '--url', url];
      await promisify(execFile)(process.execPath, args, { maxBuffer: Infinity });
    };
    const page = (): Parameters<Send> => [writer.document('html', 5 * MEGABYTE).toString(), 'html'];
    try {
      return [
        ...(await compare('One sentence', 300, ways, () => [writer.sentence()])),
        ...(await compare('5 MB of HTML', 3, { ...ways, 'the command': command }, page)),
      ];
    } finally {
      await folder.close();
    }
  });
}
