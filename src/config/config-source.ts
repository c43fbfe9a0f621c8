import type { Config } from './config.js';
import { configPathOf, loadConfig, type Flags } from './load-config.js';
import { readConfigText } from './read-config-file.js';

/** The configuration file that a process started with. */
export interface ConfigSource {
  path: string;
  text: string;
  /** The settings that the same flags and variables give with another text. */
  load(text: string): Config;
}

export function openConfig(flags: Flags, env: NodeJS.ProcessEnv): { config: Config; source?: ConfigSource } {
  const path = configPathOf(flags, env);
  if (path === undefined) return { config: loadConfig(flags, env) };
  const source = { path, text: readConfigText(path), load: (text: string) => loadConfig(flags, env, text) };
  return { config: source.load(source.text), source };
}
