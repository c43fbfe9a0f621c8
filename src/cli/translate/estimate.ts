import type { Plan } from '../../client/index.js';
import { groupBy } from '../../core/group-by.js';
import { describeFields, describeProviders } from '../../core/job-wording.js';
import { writePrice } from '../../core/prices.js';
import { counted, print } from '../terminal.js';
import { runBatch, tellWarnings, type Batch, type Outcome } from './batch.js';
import type { Document } from './find-documents.js';

const MAX_FIELDS_SHOWN = 40;

/** Prints what the run would send and cost: by part for one file, by file for several. */
export async function estimate(batch: Batch): Promise<Outcome> {
  const plans = new Map<Document, Plan>();
  const outcome = await runBatch(batch, async ({ document, submission, signal }) => {
    const plan = await batch.client.jobs.plan(submission, { signal });
    tellWarnings(document, plan.warnings);
    plans.set(document, batch.orders.length === 1 ? plan : { ...plan, parts: [], fields: undefined });
    printFields(document, plan);
  });
  if (outcome.stoppedBy || plans.size === 0) return outcome;

  const [first] = plans.values();
  if (batch.orders.length === 1) {
    const rows = first!.parts.map(({ to, segments, characters }, index) => [index + 1, segments, characters, to]);
    printTable(['Part', 'Segments', 'Characters', 'Language'], rows);
  } else {
    const rows = batch.orders.flatMap(({ document }) => {
      const usage = plans.get(document)?.usage;
      return usage ? [[usage.requests, usage.sentCharacters, usage.memoryCharacters, document.path]] : [];
    });
    printTable(['Parts', 'Characters', 'From memory', 'File'], rows);
  }
  printTotals([...plans.values()], batch.options.maxCharacters);
  return outcome;
}

function printFields({ path }: Document, { fields = [] }: Plan): void {
  if (fields.length === 0) return;
  print(`Fields of ${path}:`);
  for (const { outcome, paths } of describeFields(fields, MAX_FIELDS_SHOWN)) print(`  ${outcome}: ${paths}`);
  print('');
}

function printTotals(plans: Plan[], maxCharacters = Infinity): void {
  // Files may lack different languages.
  const providers = Object.fromEntries(plans.flatMap((plan) => Object.entries(plan.providers)));
  const to = [...new Set(plans.flatMap((plan) => plan.to))];
  const isPriced = plans.every(({ price }) => price !== null);
  const sum = (figure: (plan: Plan) => number): number => plans.reduce((total, plan) => total + figure(plan), 0);
  const total = (name: keyof Plan['usage']): string => sum(({ usage }) => usage[name] ?? 0).toLocaleString('en');
  const prices = [...groupBy(plans, ({ currency }) => currency)].map(([currency, own]) =>
    writePrice(
      own.reduce((total, { price }) => total + (price ?? 0), 0),
      currency,
    ),
  );
  print(
    `Nothing was sent. ${counted(plans.length, 'file')} into ${to.join(', ')} with ${describeProviders({ providers })} would take:`,
  );
  print(`  Requests (one a part)   ${total('requests')}`);
  print(`  Source characters       ${total('sourceCharacters')}`);
  print(`  Characters to send      ${total('sentCharacters')}`);
  print(`  Characters from memory  ${total('memoryCharacters')}`);
  if (plans.some(({ usage }) => usage.inputTokens))
    print(`  Tokens, estimated       ${total('inputTokens')} in, ${total('outputTokens')} out`);
  print(
    `  Price                   ${!isPriced ? 'unknown: set pricePerMillionCharacters for each provider' : prices.join(' + ')}`,
  );
  if (plans.length > 1) print('Text that several files share is counted for each, so the run may send less.');
  if (plans.length > 1 && sum(({ usage }) => usage.sentCharacters) > maxCharacters) {
    print(`That is more than the ${counted(maxCharacters, 'character')} that "maxCharacters" allows the run.`);
  }
}

/** Figures to the right; the last column is text, and as long as it is. */
function printTable(heads: string[], rows: (number | string)[][]): void {
  if (rows.length === 0) return;
  for (const row of [heads, ...rows]) {
    const figures = row.slice(0, -1).map((cell) => cell.toLocaleString('en').padStart(12));
    print(`${figures.join('')}  ${row.at(-1)}`);
  }
  print('');
}
