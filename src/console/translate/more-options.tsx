import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Format } from 'transplice/client';
import { useFormats } from '../formats.js';
import { Checkbox, Select, TextField, type Binding } from '../ui/controls.js';
import type { Faults } from './faults.js';
import { GlossaryChoice } from './glossary-choice.js';
import { optionsOf, type MoreValues } from './more-values.js';
import { OPTION_NAMES } from './option-names.js';

const DATA_FORMATS: Format[] = ['json', 'yaml', 'csv'];

const FORMALITIES = [
  ['', 'The provider’s choice'],
  ['more', 'Formal'],
  ['less', 'Informal'],
] as const;

const MEMORY_USES = [
  ['', 'Use what is remembered'],
  ['refresh', 'Translate again, and remember'],
  ['off', 'Neither use nor remember'],
] as const;

interface MoreOptionsProps {
  values: MoreValues;
  /** The formats that the gateway reads the inputs in. Empty until it has said so. */
  planned: Format[];
  errors: Faults;
  onChange: (values: MoreValues) => void;
}

export function MoreOptions({ values, planned, errors, onChange }: MoreOptionsProps): VNode {
  const formats = useFormats().value ?? [];
  // While a new plan is made, a format's boxes keep their place and their focus.
  const lastPlanned = useRef(planned);
  if (planned.length > 0) lastPlanned.current = planned;
  const applies = (name: keyof MoreValues): boolean =>
    Boolean(values[name]) ||
    formats.some(({ id, options }) => lastPlanned.current.includes(id) && options.includes(name));

  const details = useRef<HTMLDetailsElement>(null);
  useLayoutEffect(() => {
    if (details.current!.querySelector('[aria-invalid=true]')) details.current!.open = true;
  }, [JSON.stringify(errors)]);

  const control = <Value extends MoreValues[keyof MoreValues]>(
    name: keyof MoreValues,
    value: Value,
  ): Binding<Value> & { label: string } => ({
    label: OPTION_NAMES[name],
    value,
    error: errors[name],
    onChange: (next) => onChange({ ...values, [name]: next }),
  });
  const inUse = Object.entries(optionsOf({ ...values, glossaries: [] })).flatMap(([name, value]) =>
    value === undefined ? [] : OPTION_NAMES[name as keyof MoreValues],
  );

  const fields = (applies('fields') || applies('skipFields')) && (
    <div class="options">
      <TextField {...control('fields', values.fields ?? '')} placeholder="title, items.*.name" />
      <TextField {...control('skipFields', values.skipFields ?? '')} placeholder="brand, seo" />
    </div>
  );
  // In a page, fields concern only its front matter or embedded data.
  const isData = lastPlanned.current.some((format) => DATA_FORMATS.includes(format));

  return (
    <>
      {isData && fields}
      <GlossaryChoice {...control('glossaries', values.glossaries ?? [])} />
      <details class="more" ref={details}>
        <summary>
          More options <span class="muted">{inUse.join(', ')}</span>
        </summary>
        <div class="stack">
          <div class="options">
            <TextField {...control('keepTerms', values.keepTerms ?? '')} multiline placeholder="One on each line" />
            <TextField {...control('context', values.context ?? '')} multiline placeholder="What the text is about" />
            <Select {...control('formality', values.formality ?? '')} options={FORMALITIES} />
            <Select {...control('memory', values.memory ?? '')} options={MEMORY_USES} />
          </div>
          <div class="options">
            <TextField {...control('label', values.label ?? '')} placeholder="To find the job by" />
            <TextField
              {...control('maxCharacters', values.maxCharacters ?? '')}
              inputMode="numeric"
              placeholder="No limit"
            />
          </div>
          {!isData && fields}
          {applies('skipElements') && (
            <TextField {...control('skipElements', values.skipElements ?? '')} placeholder="nav, footer" />
          )}
          {(['translateMetaDescription', 'repairHtml'] as const).filter(applies).map((name) => (
            <Checkbox key={name} {...control(name, values[name] ?? false)} />
          ))}
        </div>
      </details>
    </>
  );
}
