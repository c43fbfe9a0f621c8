import type { VNode } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { JobRequest } from 'transplice/client';
import { useClient } from '../session.js';
import { Form } from '../ui/controls.js';
import { Empty, Failure, Loaded } from '../ui/feedback.js';
import { useResource } from '../ui/requests.js';
import { countOf } from '../ui/wording.js';
import { useUnsaved } from '../unsaved.js';
import { placeRefusals } from './faults.js';
import { choicesOf, inputsOf, languageFaults, type Input, type JobForm, type Provider } from './job-form.js';
import { JobOptions } from './job-options.js';
import { MoreOptions } from './more-options.js';
import { optionsOf } from './more-values.js';
import { PlanView } from './plan-view.js';
import { SourceInput } from './source-input.js';
import { StartedJobs } from './started-jobs.js';
import { usePlans } from './use-plans.js';
import { useStart } from './use-start.js';

const NO_INPUTS: Input[] = [];

export function TranslatePage({ shown }: { shown: boolean }): VNode {
  const client = useClient();
  const providers = useResource((signal) => client.providers({ signal }), []);
  return (
    <div class="stack">
      <h1>Translate</h1>
      <Loaded from={providers}>
        {(list) =>
          list.length > 0 ? (
            <Workbench providers={list} shown={shown} />
          ) : (
            <Empty title="No provider is set up">
              Set a vendor’s key, such as <code>DEEPL_API_KEY</code>, or install Apertium. Then restart the gateway.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}

function Workbench({ providers, shown }: { providers: Provider[]; shown: boolean }): VNode {
  const [form, setForm] = useState<JobForm>({ text: '', files: [], to: [], more: {} });
  const [askedEarly, setAskedEarly] = useState(false);
  const choices = useMemo(() => choicesOf(form, providers), [form, providers]);
  const unoffered = useMemo(() => languageFaults(choices), [choices]);
  const inputs = useMemo(() => inputsOf(form, choices), [choices]);
  const isOffered = Object.keys(unoffered).length === 0;
  const plans = usePlans(isOffered ? inputs : NO_INPUTS, shown);
  const haveEnded = useRef(true);
  const start = useStart(() => haveEnded.current);
  useUnsaved(hasUnsentText(form, start.started[0]?.input), 'tab');

  function change(next: Partial<JobForm>): void {
    setForm((last) => ({ ...last, ...next }));
    setAskedEarly(false);
    start.clear();
  }

  function translate(): void {
    if (inputs.length === 0) return setAskedEarly(true);
    if (!isOffered) return;
    // Only the refused files stay, so that putting them right does not send the others again.
    start.run(inputs, (refusals) =>
      setForm((last) => ({
        ...last,
        files: last.files.filter(({ file }) => refusals.some((one) => one.file === file)),
      })),
    );
  }

  const refusals = start.refusals.length > 0 ? start.refusals : plans.refusals;
  const { faults, unplaced } = placeRefusals(refusals, form.files.length > 1);
  const errors = { ...faults, ...unoffered };

  return (
    <>
      <div class="columns">
        <Form class="card stack" onSubmit={translate}>
          <SourceInput
            form={form}
            error={askedEarly ? 'Enter some text or choose a file.' : errors.text}
            takesDrops={shown}
            onChange={change}
          />
          <JobOptions
            form={form}
            choices={choices}
            planned={plans.formats.length === 1 ? plans.formats[0] : undefined}
            providers={providers}
            errors={errors}
            onChange={change}
          />
          <MoreOptions
            values={form.more}
            planned={plans.formats}
            errors={errors}
            onChange={(more) => change({ more })}
          />
          <Failure error={unplaced} onRetry={start.refusals.length > 0 ? undefined : plans.reload} />
          <button class="primary" aria-disabled={start.busy}>
            {start.busy ? 'Sending…' : inputs.length > 1 ? `Translate ${countOf(inputs.length, 'file')}` : 'Translate'}
          </button>
        </Form>
        <PlanView
          plan={plans.plan}
          providers={providers}
          planning={plans.planning}
          refused={inputs.length > 0 && (!isOffered || plans.refusals.length > 0)}
        />
      </div>
      {start.started.length > 0 && (
        <StartedJobs
          key={start.started.at(-1)!.id}
          started={start.started}
          shown={shown}
          onChange={(ended) => {
            haveEnded.current = ended;
            // What was translated is now in the memory, and would not be sent again.
            if (ended) plans.reload();
          }}
        />
      )}
    </>
  );
}

/** Whether anything was typed that the last job does not hold. */
function hasUnsentText(form: JobForm, last: Input | undefined): boolean {
  const { context, keepTerms } = optionsOf(form.more);
  const sent = (last?.submission ?? {}) as Partial<JobRequest>;
  return [
    [form.text.trim(), sent.text?.toString().trim()],
    [context, sent.context],
    [keepTerms?.join(), sent.keepTerms?.join()],
  ].some(([typed, inJob]) => Boolean(typed) && typed !== inJob);
}
