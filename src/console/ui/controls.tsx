import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { setParams, useParams, type Paging } from '../navigation.js';
import { useDebounced } from './requests.js';

export type Option<Value> = readonly [value: Value, label: string];

interface Labelled {
  label: string;
  error?: string;
  /** Shown beneath the control while it has no error. */
  hint?: string;
}

/** What ties a control to one value of a form. */
export interface Binding<Value> {
  value: Value;
  error?: string;
  onChange: (value: Value) => void;
}

interface Choosing<Value> extends Labelled, Binding<Value> {
  options: readonly Option<Value>[];
}

export interface Control {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby'?: string;
}

/** Ties a control to its label and its error. */
export function Field({ label, error, hint, children }: Labelled & { children: (control: Control) => VNode }): VNode {
  const id = useId();
  const noteId = `${id}-note`;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-invalid': Boolean(error), 'aria-describedby': error || hint ? noteId : undefined })}
      {hint && !error && (
        <p id={noteId} class="muted">
          {hint}
        </p>
      )}
      {error && (
        <p id={noteId} class="fault" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

/** Puts a control back to its value when a change was turned down, which by itself draws nothing again. */
function useRedraw(): () => void {
  const [, setDrawn] = useState({});
  return () => setDrawn({});
}

export function Select<Value extends string>({ value, options, onChange, ...field }: Choosing<Value>): VNode {
  const redraw = useRedraw();
  return (
    <Field {...field}>
      {(control) => (
        <select
          {...control}
          value={value}
          onChange={({ currentTarget }) => {
            onChange(currentTarget.value as Value);
            redraw();
          }}
        >
          {options.map(([option, label]) => (
            <option key={option} value={option}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface TextFieldProps extends Omit<Choosing<string>, 'options'> {
  placeholder?: string;
  multiline?: boolean;
  inputMode?: 'numeric';
}

export function TextField({ value, onChange, placeholder, multiline, inputMode, ...field }: TextFieldProps): VNode {
  const onInput = ({ currentTarget }: { currentTarget: { value: string } }): void => onChange(currentTarget.value);
  const box = { value, placeholder, onInput, dir: 'auto' } as const;
  return (
    <Field {...field}>
      {(control) =>
        multiline ? (
          <textarea {...control} {...box} />
        ) : (
          <input {...control} {...box} type="text" inputMode={inputMode} />
        )
      }
    </Field>
  );
}

export function Checkbox({ label, value, onChange }: Omit<Choosing<boolean>, 'options'>): VNode {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function Search({ value, onChange, ...field }: Omit<Choosing<string>, 'options'>): VNode {
  return (
    <Field {...field}>
      {(control) => (
        <input {...control} type="search" value={value} onInput={(event) => onChange(event.currentTarget.value)} />
      )}
    </Field>
  );
}

/** A search box whose text goes into the address, as the param `name`, once the user pauses. */
export function ParamSearch({ name, label }: { name: string; label: string }): VNode {
  const param = useParams()[name] ?? '';
  const [typed, setTyped] = useState(param);
  const paused = useDebounced(typed);
  useEffect(() => {
    // Back leaves a search in one step, however often its author paused.
    if (paused.trim() !== param && !setParams({ [name]: paused.trim() }, { replace: param !== '' })) setTyped(param);
  }, [paused]);
  useEffect(() => {
    if (param !== paused.trim()) setTyped(param);
  }, [param]);
  return <Search label={label} value={typed} onChange={setTyped} />;
}

/** Radio buttons that look like a row of tabs. */
export function Choice<Value>({ label, value, options, onChange }: Choosing<Value>): VNode {
  const name = useId();
  const redraw = useRedraw();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => {
              onChange(option);
              redraw();
            }}
          />
          {text}
        </label>
      ))}
    </div>
  );
}

/** Control+Enter sends it from a text area too. */
export function Form({
  onSubmit,
  ...rest
}: {
  class: string;
  onSubmit: () => void;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
      onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
        if (key === 'Enter' && (ctrlKey || metaKey)) currentTarget.requestSubmit();
      }}
    />
  );
}

/** Its buttons are never `disabled`, which would drop the keyboard's focus on the last page. */
export function Pager({ summary, onPrevious, onNext }: Paging): VNode | null {
  if (!onPrevious && !onNext) return null;
  return (
    <div class="row">
      <span class="muted grow" role="status">
        {summary}
      </span>
      <button type="button" aria-disabled={!onPrevious} onClick={onPrevious}>
        Previous
      </button>
      <button type="button" aria-disabled={!onNext} onClick={onNext}>
        Next
      </button>
    </div>
  );
}

export function useFocusOnMount<Target extends HTMLElement>(): RefObject<Target | null> {
  const target = useRef<Target>(null);
  useLayoutEffect(() => target.current?.focus(), []);
  return target;
}
