import { once } from 'node:events';
import { Command, Option } from 'commander';
import { messageOf } from '../../core/errors.js';
import { announce } from '../announcements.js';
import { wholeNumber } from '../arguments.js';
import { listenForStop } from '../signals.js';
import { print, tell } from '../terminal.js';

interface ServeFlags {
  config?: string;
  port?: number;
  host?: string;
  dataDir?: string;
  role?: 'all' | 'api' | 'worker';
}

export function serveCommand(): Command {
  return new Command('serve')
    .description('run the gateway')
    .option(
      '--port <port>',
      'the port; 0 picks a free one (default: 8080, or a free one for a worker)',
      wholeNumber(0, 65_535),
    )
    .option('--host <host>', 'the address to listen on (default: 127.0.0.1)')
    .option('--config <file>', 'a YAML configuration file (default: TRANSPLICE_CONFIG)')
    .option('--data-dir <dir>', 'where the private Redis keeps its data (default: TRANSPLICE_DATA_DIR)')
    .addOption(new Option('--role <role>', 'what this process does (default: all)').choices(['all', 'api', 'worker']))
    .action(serve);
}

async function serve(flags: ServeFlags): Promise<void> {
  // Until the gateway runs there is nothing to reload, and it then finds any change by itself.
  let reload = (): unknown => undefined;
  const stop = listenForStop(() => reload());
  const stopped = once(stop, 'abort');
  const { openConfig } = await import('../../config/config-source.js');
  const { config, source } = openConfig(flags, process.env);
  const { startGateway } = await import('../../app.js');
  const gateway = await startGateway(config, source);
  reload = () => gateway.reload();
  const withdraw = config.role === 'worker' ? undefined : tryToAnnounce(config.dataDir, gateway.url);
  print(`Transplice is listening on ${gateway.url}`);
  await stopped;
  withdraw?.();
  await gateway.close();
}

/** A gateway with an outside Redis needs no data folder, and may run on a read-only disk. */
function tryToAnnounce(dataDir: string, url: string): (() => void) | undefined {
  try {
    return announce(dataDir, { url, onDemand: false });
  } catch (error) {
    tell(`Commands will need --url to find this gateway: ${messageOf(error)}`);
    return undefined;
  }
}
