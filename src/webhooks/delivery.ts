import * as z from 'zod';

const attemptSchema = z.object({
  at: z.iso.datetime(),
  status: z.int().nullable().describe("The receiver's HTTP status, or null if it gave none."),
  error: z.string().nullable(),
});

/** One event on its way to a receiver. */
export const webhookDeliverySchema = z.object({
  id: z.string().describe('The `webhook-id` of every attempt.'),
  type: z.string(),
  status: z.enum(['pending', 'delivered', 'failed']),
  attempts: z.array(attemptSchema),
  nextAttemptAt: z.iso.datetime().nullable(),
});

export type WebhookDelivery = z.infer<typeof webhookDeliverySchema>;
