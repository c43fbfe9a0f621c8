// Receives Transplice's webhooks. See docs/webhooks.md.
//   WEBHOOK_SECRET=whsec_... node examples/webhook-receiver.mjs
import express from 'express';
import { verifyWebhook, WebhookError } from 'transplice/client';

const { WEBHOOK_SECRET, PORT = 9000 } = process.env;
if (!WEBHOOK_SECRET) {
  console.error('Set WEBHOOK_SECRET to the secret that GET /v1/webhooks/secret returns.');
  process.exit(1);
}

// An event may arrive more than once. A real receiver keeps these ids in its database.
const handled = new Set();
const app = express();

// The signature covers the exact bytes, so the body must not be parsed first.
app.post('/hook', express.raw({ type: () => true, limit: '1mb' }), async (request, response) => {
  let event;
  try {
    event = await verifyWebhook(request.body, request.headers, WEBHOOK_SECRET);
  } catch (error) {
    if (error instanceof WebhookError) return response.sendStatus(401);
    throw error;
  }

  const subject = event.type.startsWith('job.') ? event.data.id : event.data.tenant;
  if (!handled.has(event.id)) console.log(`${event.type}: ${subject}`);
  handled.add(event.id);
  response.sendStatus(204);
});

app.listen(PORT, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Listening at http://127.0.0.1:${PORT}/hook`);
});
