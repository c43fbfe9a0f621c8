import type { VNode } from 'preact';
import { useMemo, useRef } from 'preact/hooks';
import type { Format } from 'transplice/client';
import { formatName, useFormats } from '../formats.js';
import { CHARSETS } from '../ui/charsets.js';
import { byName } from '../languages.js';
import { Select, type Option } from '../ui/controls.js';
import { nameOf } from '../ui/wording.js';
import type { Faults } from './faults.js';
import { suggestTarget, type Choices, type JobForm, type Provider } from './job-form.js';

interface JobOptionsProps {
  form: JobForm;
  choices: Choices;
  /** The format that the gateway reads the input in, once it has said so. */
  planned?: Format;
  providers: Provider[];
  errors: Faults;
  onChange: (change: Partial<JobForm>) => void;
}

export function JobOptions({ form, choices, planned, providers, errors, onChange }: JobOptionsProps): VNode {
  const { provider, from, to } = choices;
  const formats = useFormats().value ?? [];
  const automatic = planned && !form.format ? `Automatic (${formatName(formats, planned)})` : 'Automatic';
  const sources = useMemo(() => byName([...choices.sources, from]), [provider, from]);
  const targets = useMemo(() => byName([...choices.targets, ...to]), [provider, from, to.join()]);
  const named = providers.map(({ name, type }): Option<string> => [name, name === type ? name : `${name} (${type})`]);
  const another = suggestTarget(choices.targets, [from || 'en', ...to]);
  const addButton = useRef<HTMLButtonElement>(null);

  return (
    <div class="options">
      <Select
        label="From"
        value={from}
        options={choices.detects || !from ? [['', 'Detect'], ...sources] : sources}
        error={errors.from}
        onChange={(tag) => onChange({ from: tag })}
      />
      <div class="targets">
        {to.map((target, index) => (
          <div class="cornered">
            <Select
              label={index === 0 ? 'To' : `Language ${index + 1}`}
              value={target}
              options={targets.filter(([tag]) => tag === target || !to.includes(tag))}
              error={index === to.length - 1 ? errors.to : undefined}
              onChange={(tag) => onChange({ to: to.with(index, tag) })}
            />
            {index === 0 ? (
              <button
                type="button"
                class="quiet corner"
                ref={addButton}
                aria-disabled={!another}
                onClick={() => another && onChange({ to: [...to, another] })}
              >
                Add language
              </button>
            ) : (
              <button
                type="button"
                class="quiet corner"
                aria-label={`Remove ${nameOf(target)}`}
                onClick={() => {
                  onChange({ to: to.toSpliced(index, 1) });
                  addButton.current!.focus();
                }}
              >
                Remove
              </button>
            )}
          </div>
        ))}
      </div>
      <Select
        label="Provider"
        value={provider}
        options={providers.some(({ routed }) => routed) ? [['', 'Automatic (by language)'], ...named] : named}
        error={errors.provider}
        // Languages that were only suggested have been seen, so they stay too.
        onChange={(name) => onChange({ provider: name, from, to })}
      />
      <Select<Format | ''>
        label="Format"
        value={form.format ?? ''}
        options={[['', automatic], ...formats.map(({ id, name }) => [id, name] as const)]}
        onChange={(chosen) => onChange({ format: chosen || undefined })}
      />
      {form.files.some(({ charset }) => !charset) && (
        <Select
          label="Encoding"
          value={form.charset ?? ''}
          options={CHARSETS}
          error={errors.charset}
          onChange={(charset) => onChange({ charset: charset || undefined })}
        />
      )}
    </div>
  );
}
