import { Command } from 'commander';
import { wholeNumber } from '../../src/cli/arguments.js';
import { listenForStop } from '../../src/cli/signals.js';
import { runChaos, type ChaosOptions } from './run-chaos.js';

const SHOWN_FAULTS = 20;

const options = new Command('npm run chaos --')
  .description('kill APIs, workers and Redis under load, and check that nothing is lost')
  .option('--seed <number>', 'fixes the jobs, the victims and the failures', wholeNumber(0, 2 ** 32), 1)
  .option('--jobs <count>', 'how many jobs', wholeNumber(100, 100_000), 1000)
  .option('--kills <count>', 'how many kills', wholeNumber(4, 100), 24)
  .option('--limit-seconds <seconds>', 'fail if it takes longer', wholeNumber(1, 86_400), 600)
  .parse()
  .opts<ChaosOptions>();

const { faults, statuses, jobsWithFiles, kills, requests, usage, webhooks, seconds } = await runChaos({
  ...options,
  signal: listenForStop(),
  onProgress: console.error,
});
const list = (counts: Record<string, number>) =>
  Object.entries(counts)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ');

console.log(`Seed:     ${options.seed}
Jobs:     ${options.jobs} accepted: ${list(statuses)}; ${jobsWithFiles} with files on disk
Kills:    ${options.kills}: ${list(kills)}
Provider: ${requests.all} requests, ${requests.shared} shared by several jobs, ${requests.failed} made to fail
Repeated: ${requests.repeated} requests that the provider had already translated
Webhooks: ${webhooks.arrived} arrived and verified, in ${webhooks.calls} calls`);
for (const { tenant, counted, received } of usage) {
  const [characters, calls] = (['characters', 'requests'] as const).map(
    (name) => `${counted[name]} of ${received[name]}`,
  );
  console.log(`Usage:    ${tenant} is counted with ${characters} characters and ${calls} requests`);
}
for (const fault of faults.slice(0, SHOWN_FAULTS)) console.log(fault);
console.log(faults.length === 0 ? `Passed in ${seconds} s.` : `FAILED with ${faults.length} faults.`);
process.exitCode = faults.length === 0 ? 0 : 1;
