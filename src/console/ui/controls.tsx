import type { ComponentChildren, RefObject, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';

export type Option<Value> = readonly [value: Value, label: string];

interface Labelled {
  label: string;
  error?: string;
}

interface Choosing<Value> extends Labelled {
  value: Value;
  options: readonly Option<Value>[];
  onChange: (value: Value) => void;
}

export interface Control {
  id: string;
  'aria-invalid': boolean;
  'aria-describedby'?: string;
}

/** Ties a control to its label and its error. */
export function Field({ label, error, children }: Labelled & { children: (control: Control) => VNode }): VNode {
  const id = useId();
  const errorId = `${id}-error`;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, 'aria-invalid': Boolean(error), 'aria-describedby': error && errorId })}
      {error && (
        <p id={errorId} class="fault" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

export function Select<Value extends string>({ value, options, onChange, ...field }: Choosing<Value>): VNode {
  return (
    <Field {...field}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.currentTarget.value as Value)}>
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

export function Search({ value, onChange, ...field }: Omit<Choosing<string>, 'options'>): VNode {
  return (
    <Field {...field}>
      {(control) => (
        <input {...control} type="search" value={value} onInput={(event) => onChange(event.currentTarget.value)} />
      )}
    </Field>
  );
}

/** Radio buttons that look like a row of tabs. */
export function Choice<Value>({ label, value, options, onChange }: Choosing<Value>): VNode {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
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

interface PagerProps {
  summary: string;
  onPrevious: (() => void) | undefined;
  onNext: (() => void) | undefined;
}

/** Its buttons are never `disabled`, which would drop the keyboard's focus on the last page. */
export function Pager({ summary, onPrevious, onNext }: PagerProps): VNode | null {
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

/** Pages through a list by its cursors, from the start whenever `filter` changes. */
export function useCursor(filter: object): { cursor?: string; pager: (next: string | null) => PagerProps } {
  const key = JSON.stringify(filter);
  const [state, setState] = useState({ key, cursors: [] as string[] });
  if (state.key !== key) setState({ key, cursors: [] });
  const cursors = state.key === key ? state.cursors : [];
  const go = (to: string[]) => () => setState({ key, cursors: to });
  return {
    cursor: cursors.at(-1),
    pager: (next) => ({
      summary: `Page ${cursors.length + 1}`,
      onPrevious: cursors.length > 0 ? go(cursors.slice(0, -1)) : undefined,
      onNext: next === null ? undefined : go([...new Set([...cursors, next])]),
    }),
  };
}

export function useFocusOnMount<Target extends HTMLElement>(): RefObject<Target | null> {
  const target = useRef<Target>(null);
  useLayoutEffect(() => target.current?.focus(), []);
  return target;
}
