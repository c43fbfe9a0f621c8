import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError, type CatalogStatus, type SettingsInput } from 'transplice/client';
import { CATALOG_NAME } from '../../messages/catalog-name.js';
import type { Syntax } from '../../messages/message.js';
import { useClient } from '../session.js';
import { Checkbox, Form, Select, TextField, type Binding, type Option } from '../ui/controls.js';
import { Failure } from '../ui/feedback.js';
import { useAction, useResource } from '../ui/requests.js';
import { nameOf } from '../ui/wording.js';
import { confirmDiscard, useUnsaved } from '../unsaved.js';
import { readLanguage, readLanguages } from './languages.js';

const SYNTAXES: Option<Syntax>[] = [
  ['plain', 'Plain or gettext: {name}, %s'],
  ['i18next', 'i18next: {{name}}, $t(key)'],
  ['icu', 'ICU or ARB: {n, plural, …}'],
];

interface SettingsFormProps {
  /** Without one, the form makes a catalog. */
  catalog?: CatalogStatus;
  onSaved: (name: string) => void;
  onCancel: () => void;
}

export function SettingsForm({ catalog, onSaved, onCancel }: SettingsFormProps): VNode {
  const client = useClient();
  const providers = useResource((signal) => client.providers({ signal }), []).value ?? [];
  const glossaries = useResource((signal) => client.glossaries.list({ signal }), []).value ?? [];
  const [first] = useState({
    name: catalog?.name ?? '',
    source: catalog?.sourceLocale ?? 'English',
    targets: catalog?.targetLocales.join(', ') ?? '',
    provider: catalog?.provider ?? '',
    syntax: catalog?.syntax ?? 'plain',
    glossaries: catalog?.glossaries ?? [],
  });
  const [form, setForm] = useState(first);
  const [faults, setFaults] = useState<Partial<Record<keyof typeof form, string>>>({});
  const { run, busy, error } = useAction();
  const isDirty = JSON.stringify(form) !== JSON.stringify(first);
  useUnsaved(isDirty);
  const name = form.name.trim();
  // Phrases fix their language and syntax.
  const isEmpty = !catalog?.phrases;
  const [source, targets] = [readLanguage(form.source), readLanguages(form.targets)];
  const bound = <Key extends keyof typeof form>(key: Key): Binding<(typeof form)[Key]> => ({
    value: form[key],
    error: faults[key],
    onChange: (value) => setForm({ ...form, [key]: value }),
  });

  /** Only what was changed here, laid over the present settings, which someone else may have changed too. */
  function settingsOver(present: CatalogStatus | undefined): SettingsInput {
    const before = readLanguages(first.targets).tags;
    const kept = present?.targetLocales.filter((tag) => targets.tags.includes(tag) || !before.includes(tag)) ?? [];
    return {
      sourceLocale: present && form.source === first.source ? present.sourceLocale : source.tag!,
      targetLocales: [...kept, ...targets.tags.filter((tag) => !before.includes(tag))],
      provider: present && form.provider === first.provider ? present.provider : form.provider || null,
      syntax: present && form.syntax === first.syntax ? present.syntax : form.syntax,
      glossaries: form.glossaries === first.glossaries ? undefined : form.glossaries,
    };
  }

  async function save(): Promise<void> {
    const found = {
      name: CATALOG_NAME.test(name) ? undefined : 'Use up to 64 letters, digits, “.”, “-” and “_”.',
      source: source.fault ?? (source.tag ? undefined : 'Name the language of the phrases.'),
      targets: targets.fault,
    };
    setFaults(found);
    if (Object.values(found).some(Boolean)) return;
    const api = client.catalog(name);
    const present = await api.status().catch(unlessMissing);
    if (present && !catalog) return setFaults({ name: 'A catalog has this name already.' });
    await api.configure(settingsOver(present));
    onSaved(name);
  }

  if (catalog?.remoteSettings) return <p>This catalog’s settings come from a file at a URL. Change them there.</p>;
  return (
    <Form class="stack" onSubmit={() => run(save)}>
      <div class="columns">
        {!catalog && (
          <TextField label="Name" placeholder="shop" hint="Apps ask for it by this name." {...bound('name')} />
        )}
        {isEmpty && (
          <Select
            label="Placeholders"
            hint="How your texts mark the values that the app fills in."
            options={SYNTAXES}
            {...bound('syntax')}
          />
        )}
        {isEmpty && (
          <TextField label="Source language" hint="The language that you write the phrases in." {...bound('source')} />
        )}
        <TextField
          label="Target languages"
          placeholder="Spanish, de, pt-BR"
          hint={targets.tags.map(nameOf).join(', ') || 'Names or tags, with commas between them.'}
          {...bound('targets')}
        />
        <Select
          label="Provider"
          options={[['', 'The gateway’s choice'], ...providers.map((one) => [one.name, one.name] as const)]}
          {...bound('provider')}
        />
      </div>
      {glossaries.length > 0 && (
        <div class="row" role="group" aria-label="Glossaries">
          <span class="muted">Glossaries</span>
          {glossaries.map(({ name: glossary }) => (
            <Checkbox
              label={glossary}
              value={form.glossaries.includes(glossary)}
              onChange={(isUsed) => {
                const others = form.glossaries.filter((other) => other !== glossary);
                setForm({ ...form, glossaries: isUsed ? [...others, glossary] : others });
              }}
            />
          ))}
        </div>
      )}
      <Failure error={error} />
      <div class="row">
        <button class="primary" aria-disabled={busy}>
          {catalog ? 'Save settings' : 'Create'}
        </button>
        <button
          type="button"
          aria-disabled={busy}
          onClick={() => !busy && (!isDirty || confirmDiscard()) && onCancel()}
        >
          Cancel
        </button>
        {catalog && <span class="muted">A language that you remove keeps its texts, in case you add it again.</span>}
      </div>
    </Form>
  );
}

function unlessMissing(error: unknown): undefined {
  if (error instanceof ApiError && error.code === 'not_found') return undefined;
  throw error;
}
