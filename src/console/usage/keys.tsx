import type { VNode } from 'preact';
import { useClient } from '../session.js';
import { Badge, Failure } from '../ui/feedback.js';
import { useResource } from '../ui/requests.js';
import { time } from '../ui/wording.js';

const POLL_MS = 10_000;
const SCOPES = { full: 'Everything', submit: 'Submit and read', catalogs: 'Read catalogs' };

/** A gateway without keys shows nothing here. */
export function Keys({ tenant }: { tenant?: string }): VNode {
  const client = useClient();
  const { value = [], error } = useResource(
    (signal) => client.keys({ signal }),
    [],
    () => POLL_MS,
  );
  const keys = value.filter((key) => key.tenant === (tenant ?? key.tenant));
  if (keys.length === 0) return <Failure error={error} />;
  return (
    <section class="card stack">
      <h2>API keys</h2>
      <div class="breakdown" tabIndex={0} role="region" aria-label="API keys">
        <table>
          <thead>
            <tr>
              {['Name', 'Id', 'Tenant', 'Scope', 'Expires', 'Last used'].map((title) => (
                <th scope="col">{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {keys.map((key) => (
              <tr key={key.id}>
                <th scope="row">
                  <bdi>{key.name}</bdi> {key.expired && <Badge tone="bad">Expired</Badge>}
                </th>
                <td>{key.id}</td>
                <td>{key.tenant}</td>
                <td>{SCOPES[key.scope]}</td>
                <td>{key.expiresAt ? time(key.expiresAt) : 'Never'}</td>
                <td>{key.lastUsedAt ? time(key.lastUsedAt) : 'Never'}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
