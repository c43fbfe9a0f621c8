// Posts a job and polls it to its end, with nothing but fetch.
//   node examples/post-and-poll.mjs 'Good morning' 'The house is big.'
import { randomUUID } from 'node:crypto';

const { TRANSPLICE_URL = 'http://127.0.0.1:8080', TRANSPLICE_API_KEY } = process.env;

async function call(path, { headers, ...init } = {}) {
  const authorization = TRANSPLICE_API_KEY && { Authorization: `Bearer ${TRANSPLICE_API_KEY}` };
  const response = await fetch(TRANSPLICE_URL + path, { ...init, headers: { ...authorization, ...headers } });
  const answer = await response.json();
  if (!response.ok) throw new Error(`${answer.code}: ${answer.detail}`);
  return answer;
}

let job = await call('/v1/jobs', {
  method: 'POST',
  // If the answer is lost, sending this again under the same key gives the same job.
  headers: { 'Content-Type': 'application/json', 'Idempotency-Key': randomUUID() },
  body: JSON.stringify({ text: process.argv.slice(2), from: 'en', to: 'es' }),
});

while (job.status === 'queued' || job.status === 'running') {
  console.error(`${job.progress.done} of ${job.progress.total} parts`);
  // The answer comes as soon as the job ends, so there is no need to sleep.
  job = await call(`/v1/jobs/${job.id}?wait=5`);
}

if (job.status !== 'completed') throw new Error(job.error?.message ?? 'The job was cancelled.');
console.log(job.translations.es.join('\n'));
