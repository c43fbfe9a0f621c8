import type { GatewayFlags } from '../../connect.js';
import { UsageError } from '../../errors.js';
import { counted, listed, tell } from '../../terminal.js';
import type { Outcome } from '../batch.js';
import { findDocuments, type Order } from '../find-documents.js';
import { nothingFound, tellSkipped } from '../found-report.js';
import type { RunOptions } from '../job-options.js';
import type { Output } from '../output.js';
import { removeDeadDrafts } from './drafts.js';
import { FolderRun, type FolderFlags } from './folder-run.js';
import { Layout } from './layout.js';
import { Manifest, MANIFEST_NAME } from './manifest.js';
import { OutputFolder } from './output-folder.js';
import { printCheck, tellStanding } from './report.js';
import { withoutOutputs } from './sources.js';
import { readStoredGlossaries } from './stored-glossaries.js';
import { claimOutputs, survey, type Target } from './survey.js';

/** Brings `out` into step with the inputs. `send` is called only if something needs a gateway. */
export async function keepInStep(
  inputs: string[],
  options: RunOptions,
  flags: FolderFlags & GatewayFlags & { out: string },
  send: (orders: Order[], output: Output) => Promise<Outcome>,
): Promise<Outcome> {
  const { copy = false } = flags;
  const layout = new Layout(flags.out);
  if (copy && !layout.hasPath) throw new UsageError('--copy needs an --out that is a folder, or has {path}.');
  const manifest = await Manifest.open(layout.folder);
  const folder = new OutputFolder(layout, manifest);
  const all = await findDocuments(inputs, { format: options.format, out: layout, copy });
  if (all.roots.length === 0) return { failures: all.failures };
  const { sources, strays } = await withoutOutputs(all, layout, manifest, options.to);
  tellSkipped(sources, copy);
  if (strays.length > 0) {
    tell(`Not taken for sources, as they lie where --out puts translations: ${listed(strays)}.`);
  }
  const outputs = await claimOutputs(folder, sources, options.to, copy);
  const orphans = await folder.findOrphans(sources.base, options.to, outputs);
  if (outputs.size === 0 && orphans.length === 0) return nothingFound(sources);

  const glossaries = await readStoredGlossaries(options, flags);
  if (!flags.check && !flags.dryRun)
    await removeDeadDrafts([MANIFEST_NAME, ...outputs].map((name) => manifest.pathOf(name)));
  const run = new FolderRun(folder, flags);
  // First, since an orphan may stand where a new output's folder belongs.
  if (!flags.check) await run.prune(orphans);
  const { targets, skipped, failures } = await survey(folder, sources, options, glossaries, flags);
  failures.unshift(...sources.failures);
  if (skipped.size > 0 && !copy) {
    const paths = [...skipped].map(({ path }) => path);
    tell(`Skipped ${counted(paths.length, 'file')} that an earlier run could not translate: ${listed(paths)}.`);
  }
  const isReplaced = ({ state }: Target): boolean | undefined =>
    state === 'current' ? flags.remake || flags.refresh : flags.force;
  tellStanding(
    folder,
    targets.filter((target) => !isReplaced(target)),
  );
  if (flags.check) return { failures, isOutOfDate: !printCheck(folder, targets, orphans) };

  for (const target of targets) run.add(target);
  let outcome: Outcome = { failures: [] };
  try {
    await run.begin();
    if (run.orders.length > 0) outcome = await send(run.orders, run);
    else tell('Nothing to translate: 0 characters sent.');
  } catch (error) {
    outcome.stoppedBy = error as Error;
  }
  if (!flags.dryRun) await manifest.save();
  return { ...outcome, failures: [...failures, ...outcome.failures, ...run.failures] };
}
