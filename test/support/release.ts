import { execSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { temporaryFolder } from './folders.js';

const COMMIT = 'a1e1b7d';

export interface Release {
  /** Its command. */
  program: string;
  close(): Promise<void>;
}

/** Release 0.1.0, built from the git history unless RELEASE_DIR names a folder that holds it built. */
export async function buildRelease(): Promise<Release> {
  const built = process.env.RELEASE_DIR;
  const { path, close } = built ? { path: resolve(built), close: async () => {} } : await temporaryFolder();
  if (!built) {
    execSync(`git archive ${COMMIT} | tar -x -C "${path}"`);
    symlinkSync(resolve('node_modules'), join(path, 'node_modules'));
    execSync('npm run build', { cwd: path, stdio: 'ignore' });
  }
  return { program: join(path, 'dist/src/cli/main.js'), close };
}
