// A webhook worker in a process of its own, for tests that kill it or give it an environment.
import { pino } from 'pino';
import { RedisConnections } from '../../dist/src/redis/connections.js';
import { startWebhookWorker } from '../../dist/src/webhooks/webhook-worker.js';

const [url, settings] = process.argv.slice(2);
const logger = pino({ level: 'silent' });
const redis = new RedisConnections({ url }, logger).patient();
startWebhookWorker({ redis, settings: JSON.parse(settings), logger, onAttempt() {} });
