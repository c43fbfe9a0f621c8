import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { ApiError } from 'transplice/client';
import { JobView } from '../job/job-view.js';
import { useClient } from '../session.js';
import { Form } from '../ui/controls.js';
import { Empty, Failure, Loaded } from '../ui/feedback.js';
import { useAction, useResource, useDebounced } from '../ui/requests.js';
import { choicesOf, sourceOf, submissionOf, type JobForm, type Provider, type Source } from './job-form.js';
import { JobOptions } from './job-options.js';
import { PlanView } from './plan-view.js';
import { SourceInput } from './source-input.js';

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
  const client = useClient();
  const [form, setForm] = useState<JobForm>({ text: '', to: [] });
  const [started, setStarted] = useState<{ id: string; source: Source }>();
  const choices = useMemo(() => choicesOf(form, providers), [form]);
  const submission = useMemo(() => submissionOf(form, choices), [form]);
  const debounced = useDebounced(submission);
  const plan = useResource(
    async (signal) => debounced && client.jobs.plan(debounced, { signal }).catch(blameFile),
    [debounced],
  );
  const planning = submission !== undefined && (plan.loading || debounced !== submission);
  const start = useAction();

  function change(next: Partial<JobForm>): void {
    setForm((last) => ({ ...last, ...next }));
    start.clear();
  }

  /** A browser reports the upload of a file that has been saved again as a network failure. */
  async function blameFile(error: unknown): Promise<never> {
    try {
      await form.file?.slice(0, 1).arrayBuffer();
    } catch {
      throw new SourceError('The file has changed or moved since it was chosen. Choose it again.');
    }
    throw error;
  }

  async function translate(): Promise<void> {
    if (!submission) throw new SourceError('Enter some text or choose a file.');
    const { id } = await client.jobs.create(submission, { translations: false }).catch(blameFile);
    setStarted({ id, source: sourceOf(form) });
  }

  const error = start.error ?? (submission && !planning ? plan.error : undefined);
  const errors = errorsByField(error, form);
  const unplaced = Object.keys(errors).length === 0 ? error : undefined;

  return (
    <>
      <div class="columns">
        <Form class="card stack" onSubmit={() => start.run(translate)}>
          <SourceInput form={form} error={errors.text} takesDrops={shown} onChange={change} />
          <JobOptions
            form={form}
            choices={choices}
            planned={submission && !planning ? plan.value?.format : undefined}
            providers={providers}
            errors={errors}
            onChange={change}
          />
          <Failure error={unplaced} onRetry={start.error ? undefined : plan.reload} />
          <button class="primary" aria-disabled={start.busy}>
            {start.busy ? 'Sending…' : 'Translate'}
          </button>
        </Form>
        <PlanView
          plan={submission && plan.value}
          providers={providers}
          planning={planning}
          refused={Boolean(submission && plan.error)}
        />
      </div>
      {started && <JobView key={started.id} {...started} />}
    </>
  );
}

class SourceError extends Error {}

const OPTION_FIELDS = ['from', 'to', 'provider'];

function errorsByField(error: Error | undefined, { file }: JobForm): Record<string, string> {
  if (error instanceof SourceError) return { text: error.message };
  if (!(error instanceof ApiError)) return {};
  const { code, detail, field = '' } = error.problem;
  // The gateway's cure for this is a header, and here it is a menu.
  if (code === 'invalid_encoding' && file) {
    return { charset: `${detail.replace(/ Name its encoding .*/, '')} Choose the encoding that it was saved in.` };
  }
  if (field === 'format')
    return { text: detail.replace(/set "format" to "text" \(.*?\)/, 'choose Text as its Format') };
  const name = field.replace(/\[.*/, '');
  if (OPTION_FIELDS.includes(name)) return { [name]: detail };
  if (code === 'unsupported_language_pair') return { to: detail };
  return name === 'text' || /document|body_too_large/.test(code) ? { text: detail } : {};
}
