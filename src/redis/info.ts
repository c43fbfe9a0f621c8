import type { Redis } from 'ioredis';

/** One section of INFO. Unlike CONFIG, managed services leave it open. */
export async function readInfo(redis: Redis, section: string): Promise<Record<string, string | undefined>> {
  const lines = (await redis.info(section)).split('\r\n');
  return Object.fromEntries(lines.map((line) => line.split(':', 2) as [string, string]));
}
