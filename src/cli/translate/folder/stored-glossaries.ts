import type { GlossarySummary } from '../../../client/index.js';
import { withGateway, type GatewayFlags } from '../../connect.js';
import { UsageError } from '../../errors.js';
import type { RunOptions } from '../job-options.js';

/** The glossaries that a run names, as they are now. Only the gateway knows whether one has changed. */
export async function readStoredGlossaries(
  { glossaries }: RunOptions,
  flags: GatewayFlags,
): Promise<GlossarySummary[]> {
  if (!glossaries?.length) return [];
  const stored = await withGateway(flags, (client, signal) => client.glossaries.list({ signal }));
  return glossaries.map((name) => {
    const summary = stored.find((each) => each.name === name);
    if (!summary)
      throw new UsageError(`There is no glossary "${name}". "transplice glossary list" shows those that there are.`);
    return summary;
  });
}
