import { pino, type Logger } from 'pino';
import { build as prettyStream } from 'pino-pretty';

/** JSON lines on stderr, or readable ones when that is a terminal. */
export function createLogger(level: string): Logger {
  const destination = process.stderr.isTTY
    ? prettyStream({ destination: 2, sync: true, singleLine: true, ignore: 'pid', translateTime: 'SYS:HH:MM:ss' })
    : pino.destination({ dest: 2, sync: true });
  return pino(
    {
      level,
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // An error's other properties may hold text: ioredis attaches the failed command's arguments.
      serializers: { err: ({ name, message, stack }: Error) => ({ type: name, message, stack }) },
    },
    destination,
  );
}
