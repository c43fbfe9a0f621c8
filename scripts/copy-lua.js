// Puts the Lua scripts beside the compiled code that loads them.
import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

for (const file of readdirSync('src', { recursive: true })) {
  if (file.endsWith('.lua')) cpSync(join('src', file), join('dist/src', file));
}
