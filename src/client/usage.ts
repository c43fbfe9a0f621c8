import type { UsageQuery, UsageReport } from '../usage/schemas.js';
import type { Call, CallOptions, Transport } from './transport.js';

/** What was sent, saved and paid. An operator's key sees all tenants. */
export class Usage {
  constructor(private readonly transport: Transport) {}

  /** By default this month's, by day. */
  report(query: UsageQuery = {}, options: CallOptions = {}): Promise<UsageReport> {
    return this.transport.json('v1/usage', callOf(query, 'json', options));
  }

  /** The report's rows, for a spreadsheet. */
  async csv(query: UsageQuery = {}, options: CallOptions = {}): Promise<Blob> {
    return (await this.transport.send('v1/usage', callOf(query, 'csv', options))).body;
  }

  /** Takes a label out of your tenant's usage. Its figures stay, under `(other)`. */
  async eraseLabel(label: string, { signal }: CallOptions = {}): Promise<void> {
    await this.transport.send('v1/usage/labels', { method: 'DELETE', query: { label }, signal });
  }
}

function callOf({ by, ...query }: UsageQuery, format: string, { signal }: CallOptions): Call {
  return { query: { ...query, by: by && JSON.stringify(by), format }, signal };
}
