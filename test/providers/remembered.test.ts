import { JobMemory } from '../../src/memory/job-memory.js';
import { jobContext } from '../support/pipeline.js';
import { providerOf } from './setup.js';

const LIBRE = { type: 'libretranslate', url: 'http://127.0.0.1:5000' };
const DEEPL = { type: 'deepl', apiKey: 'unused' };

test.each([
  [LIBRE, 'es', 'She did not sign', 'found'],
  [LIBRE, 'es', 'She did <g1>not</g1> sign', 'retired'],
  [{ ...LIBRE, markup: true }, 'es', 'Hi <x1/>', 'retired'],
  [{ ...LIBRE, markup: false }, 'es', 'She did not sign', 'found'],
  [{ ...LIBRE, markup: false }, 'es', 'She did <g1>not</g1> sign', 'found'],
  [DEEPL, 'fr', 'A <g1>car</g1>', 'found'],
  [DEEPL, 'fr-CA', 'A car', 'retired'],
  [{ type: 'apertium' }, 'es', 'A <g1>red</g1> house', 'found'],
  [{ type: 'apertium' }, 'es', 'A red/green house', 'retired'],
])('what 0.1.0 remembered from %j into %s for %j is %s', async (entry, to, text, fate) => {
  const [{ spec, memory: empty }, provider] = [jobContext(), await providerOf(entry)];
  const store = empty['memory'];
  // Then, every provider took markup unless the operator said otherwise, and that alone was in the key.
  const released = { ...provider, memoryEdition: undefined, markup: entry['markup'] ?? true };
  await new JobMemory(store, 'shop', spec, released).remember(to, [{ from: 'en', text, translation: 'Old' }]);

  const memory = new JobMemory(store, 'shop', spec, provider);
  expect(await memory.recall('en', to, [text])).toEqual([fate === 'found' ? { translation: 'Old' } : undefined]);
  await memory.remember(to, [{ from: 'en', text, translation: 'New' }]);
  expect(await memory.recall('en', to, [text])).toEqual([{ translation: 'New' }]);
});
