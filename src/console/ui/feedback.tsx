import type { ComponentChildren, VNode } from 'preact';
import { ConnectionError, type JobWarning } from 'transplice/client';
import type { Resource } from './requests.js';
import { countOf, nameOf, number } from './wording.js';

export type Tone = 'plain' | 'busy' | 'good' | 'warn' | 'bad';

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Failure({ error, onRetry }: { error: Error | undefined; onRetry?: () => void }): VNode | null {
  if (!error) return null;
  return (
    <div class="notice bad row" role="alert">
      <span class="grow">
        {error instanceof ConnectionError ? 'The gateway cannot be reached. Check that it is running.' : error.message}
      </span>
      {onRetry && (
        <button type="button" onClick={onRetry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Empty({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

/** A resource's value, or why there is none. */
export function Loaded<Value>({ from, children }: { from: Resource<Value>; children: (value: Value) => VNode }): VNode {
  return (
    <>
      <Failure error={from.error} onRetry={from.reload} />
      {from.value !== undefined && children(from.value)}
      {from.value === undefined && !from.error && (
        <p class="empty" role="status">
          Loading…
        </p>
      )}
    </>
  );
}

/** A picture of figures that are also given in words. */
export function Bar({ whole, shares }: { whole: number; shares: Partial<Record<Tone, number>> }): VNode {
  return (
    <span class="bar">
      {Object.entries(shares).map(([tone, share]) => (
        <span class={tone} style={{ width: `${whole && (100 * share) / whole}%` }} />
      ))}
    </span>
  );
}

export function Figures({ of }: { of: Record<string, string | false> }): VNode {
  const shown = Object.entries(of).filter(([, value]) => value !== false);
  return (
    <dl class="figures">
      {shown.map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Warnings({ warnings }: { warnings: JobWarning[] }): VNode | null {
  if (warnings.length === 0) return null;
  return (
    <details class="notice warn" open={warnings.length <= 3}>
      <summary>{countOf(warnings.length, 'warning')}</summary>
      <ul>
        {warnings.map(({ message, to, item, line, section }) => {
          const place = [
            section,
            to && nameOf(to),
            item !== undefined && `text[${item}]`,
            line && `line ${number(line)}`,
          ];
          const where = place.filter(Boolean).join(', ');
          return <li>{where ? `${message} (${where})` : message}</li>;
        })}
      </ul>
    </details>
  );
}
