import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import type { Finding, Judge } from './samples.js';

/** Debian's `epubcheck` command is the jar itself. */
const JAR = process.env.EPUBCHECK_JAR ?? '/usr/bin/epubcheck';

/** How often each error or warning occurs, by its code and entry. Its wording may quote translated text. */
function check(file: string) {
  const report = `${file}.json`;
  const { stderr, error } = spawnSync('java', ['-XX:TieredStopAtLevel=1', '-jar', JAR, file, '--json', report]);
  if (!existsSync(report)) throw new Error(`epubcheck did not run: ${error ?? stderr}`);
  const counts = new Map<string, { count: number; message: string }>();
  for (const { ID, severity, message, locations, additionalLocations } of JSON.parse(readFileSync(report, 'utf8'))
    .messages) {
    if (!['FATAL', 'ERROR', 'WARNING'].includes(severity)) continue;
    for (const [index, { path }] of locations.entries()) {
      const key = `${ID} in ${path.endsWith('.epub') ? 'the archive' : path}`;
      const count = (counts.get(key)?.count ?? 0) + 1 + (index === 0 ? additionalLocations : 0);
      counts.set(key, { count, message });
    }
  }
  return counts;
}

export const epubcheckFindsNothingNew: Judge = async (samples) => {
  const findings: Finding[] = [];
  for (const { original, results } of samples.filter(({ format }) => format === 'epub')) {
    const known = check(original);
    for (const file of results) {
      for (const [key, { count, message }] of check(file)) {
        if (count > (known.get(key)?.count ?? 0)) findings.push({ file, problem: `has a new ${key}: ${message}` });
      }
    }
  }
  return findings;
};
