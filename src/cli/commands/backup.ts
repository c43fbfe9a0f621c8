import { open, stat } from 'node:fs/promises';
import { Command } from 'commander';
import { writeAtomically } from '../../client/write-atomically.js';
import type { Config } from '../../config/config.js';
import type { ByteSource } from '../../core/byte-source.js';
import { GatewayError, messageOf, StorageError } from '../../core/errors.js';
import { setTimings } from '../../core/timings.js';
import { UsageError } from '../errors.js';
import { listenForStop } from '../signals.js';
import { print } from '../terminal.js';

const READ_BYTES = 2 ** 20;

interface Flags {
  config?: string;
  dataDir?: string;
  force?: boolean;
}

export function backupCommand(): Command {
  return dataCommand('backup')
    .description('write all that the gateway stores to a file, even while it runs')
    .action(backup);
}

export function restoreCommand(): Command {
  return dataCommand('restore')
    .description('put a backup in place, while no gateway runs')
    .option('--force', 'erase the data that is there')
    .action(restore);
}

function dataCommand(name: string): Command {
  return new Command(name)
    .argument('<file>', 'the backup')
    .option('--config <file>', "the gateway's configuration file (default: TRANSPLICE_CONFIG)")
    .option('--data-dir <dir>', "the gateway's data folder (default: TRANSPLICE_DATA_DIR)");
}

async function backup(file: string, flags: Flags): Promise<void> {
  const stop = listenForStop();
  await refuseUnlessFile(file);
  const { backUp } = await import('../../backup/back-up.js');
  async function* untilStopped(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of bytes) {
      stop.throwIfAborted();
      yield chunk;
    }
  }
  await backUp(await configOf(flags), (bytes) => writeAtomically(file, untilStopped(bytes), 0o600)).catch(explain);
  print(`Wrote ${file} (${((await stat(file)).size / 2 ** 20).toFixed(1)} MiB).`);
}

async function restore(file: string, flags: Flags): Promise<void> {
  const stop = listenForStop();
  await refuseUnlessFile(file);
  const { restore } = await import('../../backup/restore.js');
  // Through one handle, so that what is restored is what was checked, even if a newer backup takes its name.
  const handle = await open(file);
  try {
    const { size } = await handle.stat();
    const archive: ByteSource = {
      size,
      async *stream(start = 0, end = size) {
        for (let position = start; position < Math.min(end, size);) {
          stop.throwIfAborted();
          const buffer = Buffer.allocUnsafe(Math.min(READ_BYTES, end - position));
          const { bytesRead } = await handle.read({ buffer, position });
          if (bytesRead === 0) throw new UsageError(`${file} changed while it was being read.`);
          position += bytesRead;
          yield buffer.subarray(0, bytesRead);
        }
      },
    };
    const createdAt = await restore(await configOf(flags), archive, flags.force ?? false).catch(explain);
    print(`Restored the backup of ${createdAt}. The gateway can be started.`);
  } finally {
    await handle.close();
  }
}

async function configOf({ config: file, dataDir }: Flags): Promise<Config> {
  const { loadConfig } = await import('../../config/load-config.js');
  const config = loadConfig({ config: file, dataDir }, process.env);
  setTimings(config.timings);
  return config;
}

/** A pipe can be neither replaced in one step nor read twice. */
async function refuseUnlessFile(file: string): Promise<void> {
  const isOther = file === '-' || (await stat(file).catch(() => undefined))?.isFile() === false;
  if (isOther) throw new UsageError(`${file} is not a regular file. Name one, such as transplice.backup.`);
}

/** Whoever runs this is the operator, and may know the cause that callers of the API are not told. */
function explain(error: unknown): never {
  if (error instanceof StorageError) throw new UsageError(`Redis failed (${error.message}). Run the command again.`);
  if (error instanceof GatewayError && error.cause) throw new UsageError(`${error.message} ${messageOf(error.cause)}`);
  throw error;
}
