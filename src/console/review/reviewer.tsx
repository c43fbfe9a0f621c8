import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { keep, recall } from '../session.js';
import { TextField } from '../ui/controls.js';

let typed = recall('reviewer') ?? '';

/** The author of the corrections made in this tab. Without one, the gateway takes the key's name. */
export function reviewerName(): string | undefined {
  return typed.trim() || undefined;
}

export function ReviewerField(): VNode {
  const [name, setName] = useState(typed);
  function change(next: string): void {
    typed = next;
    keep('reviewer', reviewerName());
    setName(next);
  }
  return (
    <div class="field reviewer">
      <TextField label="Your name" placeholder="For the history" value={name} onChange={change} />
    </div>
  );
}
