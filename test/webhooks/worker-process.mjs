// A webhook worker in a process of its own, for tests that kill it or give it an environment.
import { pino } from 'pino';
import { setTimings } from '../../dist/src/core/timings.js';
import { RedisConnections } from '../../dist/src/redis/connections.js';
import { startWebhookWorker } from '../../dist/src/webhooks/webhook-worker.js';

const [url, settings, timings] = process.argv.slice(2);
setTimings(JSON.parse(timings));
const logger = pino({ level: 'silent' });
const redis = new RedisConnections({ url }, logger).waiting();
startWebhookWorker({ redis, settings: JSON.parse(settings), logger, onAttempt() {} });
