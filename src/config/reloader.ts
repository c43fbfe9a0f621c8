import { readFile, stat } from 'node:fs/promises';
import type { Logger } from 'pino';
import { Counter, Gauge, type Registry } from 'prom-client';
import { messageOf, StartupError } from '../core/errors.js';
import { planChange, type LiveSettings } from './changes.js';
import type { ConfigSource } from './config-source.js';
import type { Config } from './config.js';
import { decodeConfig } from './read-config-file.js';

/** What one look at the file found. */
type Reading = { text: string; fault?: undefined } | { text?: undefined; fault: string };

export interface ReloadTarget {
  /** Throws for settings that the process could not start with. */
  check(next: Config): void;
  apply(settings: LiveSettings): void;
}

/**
 * Keeps a process in step with its configuration file. It reads the file by its path again and again, because
 * notifications of change miss a swapped symlink, a rename and most network disks.
 */
export class Reloader {
  private lastSeen: Reading;
  private lastTried: Reading;
  private goodText: string;
  private readonly reloads: Counter<'outcome'>;
  private readonly refused: Gauge;
  private readonly restartNeeded: Gauge;

  constructor(
    private readonly source: ConfigSource,
    private running: Config,
    private readonly target: ReloadTarget,
    registry: Registry,
    private readonly logger: Logger,
  ) {
    this.goodText = source.text;
    this.lastSeen = this.lastTried = { text: source.text };
    const metric = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
      name: `transplice_config_${name}`,
      help,
      registers: [registry],
    });
    this.reloads = new Counter({ ...metric('reloads_total', 'Readings of a changed file.'), labelNames: ['outcome'] });
    this.refused = new Gauge(metric('refused', '1 while the file is bad, and earlier settings stay in force.'));
    this.restartNeeded = new Gauge(metric('restart_needed', '1 while the file has changes that wait for a restart.'));
    for (const outcome of ['applied', 'refused']) this.reloads.inc({ outcome }, 0);
  }

  /** The start of a file may be valid by itself, so a text is taken only once two looks in a row have found it. */
  async look(): Promise<void> {
    const reading = await this.read();
    const hasSettled = isSame(reading, this.lastSeen);
    this.lastSeen = reading;
    if (hasSettled && !isSame(reading, this.lastTried)) this.take(reading);
  }

  /** For an operator who says that the file is ready. */
  async reload(): Promise<void> {
    this.take((this.lastSeen = await this.read()));
  }

  private async read(): Promise<Reading> {
    try {
      return { text: decodeConfig(await readFile(this.source.path)) };
    } catch (error) {
      return { fault: `It cannot be read: ${messageOf(error)}` };
    }
  }

  private take(reading: Reading): void {
    this.lastTried = reading;
    const fault = reading.text === undefined ? reading.fault : this.tryToApply(reading.text);
    this.reloads.inc({ outcome: fault === undefined ? 'applied' : 'refused' });
    this.refused.set(Number(fault !== undefined));
    if (fault === undefined) return;
    this.logger.error({ reason: fault }, 'The configuration file is refused. The last good settings stay in force');
  }

  /** Gives the reason if it could not. */
  private tryToApply(text: string): string | undefined {
    let change;
    try {
      checkWhole(text, this.goodText);
      const next = this.source.load(text);
      this.target.check(next);
      change = planChange(this.running, next);
    } catch (error) {
      return messageOf(error);
    }
    const { settings, changed, needRestart } = change;
    this.target.apply(settings);
    this.running = { ...this.running, ...settings };
    this.goodText = text;
    this.restartNeeded.set(Number(needRestart.length > 0));
    this.logger.info({ changed }, 'The configuration file was reloaded');
    if (needRestart.length > 0)
      this.logger.warn({ settings: needRestart }, 'Some changed settings take effect only after a restart');
    return undefined;
  }
}

/** A pipe, as in `--config <(command)`, has nothing more to give, and reading it could wait for ever. */
export async function canBeReread({ path }: ConfigSource): Promise<boolean> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.isFile() ?? true;
}

/** Catches a writer that has stalled or died where YAML sees no fault, such as half-way through a key. */
function checkWhole(text: string, goodText: string): void {
  if (text === goodText) return;
  if (text.trim() === '') throw new StartupError('It is empty. For a file without settings, write {}.');
  if (goodText.startsWith(text) && !text.endsWith('\n') && /^[^\r\n]/.test(goodText.slice(text.length))) {
    throw new StartupError('It breaks off in the middle of a line. If it is whole, end it with a line break.');
  }
}

function isSame(one: Reading, other: Reading): boolean {
  return one.text === other.text && one.fault === other.fault;
}
