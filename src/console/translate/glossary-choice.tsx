import type { VNode } from 'preact';
import { usePlace } from '../navigation.js';
import { useClient } from '../session.js';
import { Checkbox } from '../ui/controls.js';
import { useResource } from '../ui/requests.js';

interface GlossaryChoiceProps {
  label: string;
  /** Names, in the order in which they were ticked. */
  value: string[];
  error?: string;
  onChange: (names: string[]) => void;
}

export function GlossaryChoice({ label, value, error, onChange }: GlossaryChoiceProps): VNode | null {
  const { glossaries } = useClient();
  // The page lives on behind the others, where glossaries are made and deleted.
  const isEditing = usePlace().section === 'glossaries';
  const stored = useResource((signal) => glossaries.list({ signal }), [isEditing]).value ?? [];
  const titles = new Map(stored.map(({ name, title = name }) => [name, title]));
  // One that was deleted stays until it is unticked.
  const names = [...new Set([...titles.keys(), ...value])];
  if (names.length === 0) return null;
  return (
    <div class="row" role="group" aria-label={label}>
      <strong>{label}</strong>
      {names.map((name) => (
        <Checkbox
          key={name}
          label={titles.get(name) ?? name}
          value={value.includes(name)}
          onChange={(isTicked) => onChange(isTicked ? [...value, name] : value.filter((each) => each !== name))}
        />
      ))}
      {error && (
        <p class="fault" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
