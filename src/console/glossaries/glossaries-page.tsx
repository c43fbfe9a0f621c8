import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { GlossarySummary } from 'transplice/client';
import { linkTo, navigate } from '../navigation.js';
import { useClient } from '../session.js';
import { Form, TextField } from '../ui/controls.js';
import { Empty, Failure, Loaded } from '../ui/feedback.js';
import { useAction, useResource } from '../ui/requests.js';
import { countOf, nameOf, namesOf } from '../ui/wording.js';
import { useUnsaved } from '../unsaved.js';
import { ImportFile } from './import-file.js';

export function GlossariesPage(): VNode {
  const { glossaries } = useClient();
  const list = useResource((signal) => glossaries.list({ signal }), []);
  return (
    <div class="stack">
      <h1>Glossaries</h1>
      <Loaded from={list}>
        {(summaries) =>
          summaries.length === 0 ? (
            <Empty title="No glossaries yet">
              A glossary says how your terms are translated, and which are kept as they are.
            </Empty>
          ) : (
            <>
              {summaries.map((summary) => (
                <div key={summary.name} class="card row">
                  <h2>
                    <a href={linkTo('glossaries', summary.name)}>{summary.title ?? summary.name}</a>
                  </h2>
                  <span class="muted grow">{describe(summary)}</span>
                </div>
              ))}
            </>
          )
        }
      </Loaded>
      <NewGlossary />
    </div>
  );
}

function describe({ from, pairs, kept }: GlossarySummary): string {
  const translations = countOf(
    pairs.reduce((sum, { count }) => sum + count, 0),
    'translation',
  );
  const targets = namesOf([...new Set(pairs.map(({ to }) => to))]);
  const languages = from && targets ? ` from ${nameOf(from)} into ${targets}` : '';
  return `${translations}${languages}${kept.count > 0 ? `; ${countOf(kept.count, 'term')} to keep` : ''}`;
}

function NewGlossary(): VNode {
  const { glossaries } = useClient();
  const action = useAction();
  const [form, setForm] = useState({ name: '', from: '', to: '' });
  const [name, from, to] = [form.name.trim(), form.from.trim(), form.to.split(/[\s,]+/).filter(Boolean)];
  useUnsaved(Object.values(form).some(Boolean));
  const open = (stored: GlossarySummary): void => void navigate(linkTo('glossaries', stored.name), { keepsText: true });

  async function create(): Promise<void> {
    if (!name || !from || to.length === 0) throw new Error('Give the glossary a name, a source language and a target.');
    const terms = Object.fromEntries(to.map((tag) => [tag, {}]));
    open(await glossaries.put(name, { from, terms }, { replaces: null }));
  }
  async function store(file: File, charset?: string): Promise<void> {
    const ofFile =
      file.name
        .replace(/\.\w+$/, '')
        .replace(/[^\w.-]+/g, '-')
        .replace(/^\W+/, '') || 'glossary';
    const options = { from: from || undefined, to: to.length === 1 ? to[0] : undefined, charset, replaces: null };
    open(await glossaries.import(name || ofFile, file, options));
  }

  return (
    <Form class="card stack" onSubmit={() => action.run(create)}>
      <h2>New glossary</h2>
      <div class="toolbar">
        <TextField
          label="Name"
          placeholder="shop"
          value={form.name}
          onChange={(text) => setForm({ ...form, name: text })}
        />
        <TextField
          label="Source language"
          placeholder="en"
          value={form.from}
          onChange={(text) => setForm({ ...form, from: text })}
        />
        <TextField
          label="Target languages"
          placeholder="es, pt-BR"
          value={form.to}
          onChange={(text) => setForm({ ...form, to: text })}
        />
        <button type="submit" class="primary" aria-disabled={action.busy}>
          Create
        </button>
        <ImportFile action={action} store={store} />
      </div>
      <p class="muted">A CSV file has a column for each language, with a first row such as en,es,fr.</p>
      <Failure error={action.error} />
    </Form>
  );
}
