import { stat } from 'node:fs/promises';
import type { GlossarySummary } from '../../../client/index.js';
import { reasonOf, UsageError } from '../../errors.js';
import type { Document, Failure, Found } from '../find-documents.js';
import type { RunOptions } from '../job-options.js';
import { Sites } from '../sites.js';
import { digestOfFile, digestOfText } from './digest.js';
import { digestOfOptions } from './options-digest.js';
import type { OutputFolder, State, Wanted } from './output-folder.js';

/** One output that the run should end with. */
export interface Target {
  document: Document;
  sourceDigest: string;
  wanted: Wanted;
  state: State;
}

export interface Survey {
  targets: Target[];
  /** Documents that an earlier run found the gateway not to read, in some language. */
  skipped: Set<Document>;
  failures: Failure[];
}

/** Gives every output of the run. Refuses a run that would write over an input, or twice to one place. */
export async function claimOutputs(
  folder: OutputFolder,
  found: Found,
  languages: string[],
  copy: boolean,
): Promise<Set<string>> {
  const inputs = new Set([...found.documents, ...found.others].map(({ realPath }) => realPath));
  const claims = new Map<string, string>();
  const outputs = new Set<string>();
  for (const { path, relativePath } of filesOf(found, copy)) {
    for (const language of languages) {
      const output = folder.layout.outputOf(language, relativePath);
      const realPath = await folder.realPathOf(output);
      const claim = `${path} (${language})`;
      if (inputs.has(realPath)) {
        throw new UsageError(
          `${folder.pathOf(output)} is one of the inputs, and would be overwritten. Name another place with --out.`,
        );
      }
      if (claims.has(realPath)) {
        throw new UsageError(
          `${claims.get(realPath)} and ${claim} would both be written to ${folder.pathOf(output)}. Give --out both {lang} and {path}, or name one file.`,
        );
      }
      claims.set(realPath, claim);
      outputs.add(output);
    }
  }
  return outputs;
}

/** Finds how each output stands, from the files, the manifest and the revisions of the stored glossaries. */
export async function survey(
  folder: OutputFolder,
  found: Found,
  options: RunOptions,
  glossaries: GlossarySummary[],
  { copy = false, force = false },
): Promise<Survey> {
  const result: Survey = { targets: [], skipped: new Set(), failures: [] };
  const languages = options.to.map((to) => ({ to, optionsDigest: digestOfOptions(options, to, glossaries) }));
  const documents = new Set(found.documents);
  const sites = new Sites();
  for (const document of filesOf(found, copy)) {
    try {
      // A pipe can be read only once, so it is never known to be unchanged.
      const isPipe = document.isNamed && !(await stat(document.path)).isFile();
      const sourceDigest = isPipe ? crypto.randomUUID() : await digestOfFile(document.path);
      const source = folder.manifest.nameOf(document.path);
      const anchors = (await sites.anchorsFor(document, options)) ?? '';
      for (const { to, optionsDigest } of languages) {
        const output = folder.layout.outputOf(to, document.relativePath);
        let wanted: Wanted = { output, source, to, inputs: digestOfText(sourceDigest + optionsDigest + anchors) };
        const isSkipped = !document.isNamed && !force && folder.isSkipped(wanted);
        if (isSkipped) result.skipped.add(document);
        if (isSkipped && !copy) continue;
        if (isSkipped || !documents.has(document)) wanted = asCopy(wanted, sourceDigest);
        result.targets.push({ document, sourceDigest, wanted, state: await folder.stateOf(wanted) });
      }
    } catch (error) {
      result.failures.push({ path: document.path, reason: reasonOf(error) });
    }
  }
  return result;
}

export function asCopy(wanted: Wanted, sourceDigest: string): Wanted {
  return { ...wanted, kind: 'copy', inputs: sourceDigest };
}

function filesOf({ documents, others }: Found, copy: boolean): Document[] {
  return copy ? [...documents, ...others.filter(({ isCopyable }) => isCopyable)] : documents;
}
