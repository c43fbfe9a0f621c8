import { Webhook } from 'standardwebhooks';

/** The headers of https://www.standardwebhooks.com, with one signature for each secret. */
export function signWebhook(id: string, body: string, secrets: readonly string[], at: Date): Record<string, string> {
  return {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(at.getTime() / 1000)),
    'webhook-signature': secrets.map((secret) => new Webhook(secret).sign(id, at, body)).join(' '),
  };
}
