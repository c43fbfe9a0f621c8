import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ApiError } from 'transplice/client';
import { connect } from './session.js';
import { Field, Form, useFocusOnMount } from './ui/controls.js';
import { useAction } from './ui/requests.js';

export function KeyPage({ onAccept }: { onAccept: (key: string) => void }): VNode {
  const [key, setKey] = useState('');
  const input = useFocusOnMount<HTMLInputElement>();
  const { run, busy, error } = useAction();
  const check = async (): Promise<void> => {
    await connect(key).jobs.list({ limit: 1 });
    onAccept(key);
  };
  const unknown = error instanceof ApiError && error.code === 'unauthorized';

  return (
    <Form class="card stack narrow" onSubmit={() => run(check)}>
      <h1>Enter your API key</h1>
      <p class="muted">This gateway asks for a key. It is kept for this tab only.</p>
      <Field label="API key" error={unknown ? 'The gateway does not know this key.' : error?.message}>
        {(control) => (
          <input
            {...control}
            ref={input}
            type="password"
            autocomplete="off"
            required
            value={key}
            onInput={(event) => setKey(event.currentTarget.value)}
          />
        )}
      </Field>
      <button class="primary" aria-disabled={busy}>
        Continue
      </button>
    </Form>
  );
}
