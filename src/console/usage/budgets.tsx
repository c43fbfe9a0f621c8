import type { VNode } from 'preact';
import type { Budget } from 'transplice/client';
import { describeBudget } from '../../core/usage-wording.js';
import { Badge, Bar } from '../ui/feedback.js';

export function Budgets({ budgets }: { budgets: Budget[] }): VNode | null {
  if (budgets.length === 0) return null;
  return (
    <section class="card stack">
      <h2>This month’s budgets</h2>
      {budgets.map((budget) => {
        const { tenant, unit, limit, spent, reserved, exceeded } = budget;
        const isSpent = spent >= limit;
        return (
          <div key={`${tenant} ${unit}`} class="meter">
            <div class="row">
              <strong>{tenant}</strong>
              {isSpent && <Badge tone="bad">Exceeded</Badge>}
              {exceeded && !isSpent && <Badge tone="warn">Some work did not fit</Badge>}
              <span class="muted aside">{describeBudget(budget)}</span>
            </div>
            <Bar whole={limit} shares={{ [isSpent ? 'bad' : 'busy']: spent, plain: reserved }} />
          </div>
        );
      })}
    </section>
  );
}
