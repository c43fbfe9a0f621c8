import { checkJob } from '../../src/pipeline/checks/check-job.js';
import { checkReply } from '../../src/pipeline/checks/check-reply.js';
import { answersOf } from '../../test/support/answer-list.js';
import { shout } from '../../test/support/engine.js';
import type { Writer } from '../documents.js';
import { median, MEGABYTE, row, timeOf, type Row } from '../figures.js';
import { processorMsOf, withRig } from '../rig.js';

/** Runs a job, and then the checks alone, in this process, on the very replies that the job got. */
export function checks(writer: Writer): Promise<Row[]> {
  return withRig({ record: true }, async ({ run, engine, gateway }) => {
    await run(writer.document('html', 5 * MEGABYTE), { format: 'html' });
    engine.reset();
    const document = writer.document('html', 10 * MEGABYTE);
    const before = processorMsOf(gateway.pid);
    const jobMs = await timeOf(() => run(document, { format: 'html' }));
    const gatewayMs = processorMsOf(gateway.pid) - before;

    const replies = engine.requests.map((request) =>
      request.texts
        .flatMap((element) => element.split(/<\/?p>/).filter(Boolean))
        .map((text) => ({ text, translation: shout(text, request), from: 'en' })),
    );
    const answered = answersOf(replies.flat());
    const checksMs = median(
      Array.from({ length: 7 }, () => {
        const start = process.cpuUsage();
        for (const reply of replies) checkReply(reply, 'es');
        checkJob(answered);
        const { user, system } = process.cpuUsage(start);
        return (user + system) / 1000;
      }),
    );
    return [
      row('Checks of 10 MB of HTML, against the job with an instant provider', 'ms', checksMs, jobMs, { atMost: 0.05 }),
      row("The same, against the gateway's processor time for that job", 'ms', checksMs, gatewayMs),
    ];
  });
}
