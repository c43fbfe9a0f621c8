import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { TranspliceClient } from '../../src/client/index.js';
import { temporaryFolder } from '../support/folders.js';
import { startGateway } from '../support/gateway.js';
import { endedBy } from '../support/lifetime.js';

const keep = endedBy(afterAll);

test('a module far from any node_modules can import transplice/provider, and its errors are understood', async () => {
  const module = join((await keep(temporaryFolder())).path, 'own.mjs');
  await writeFile(
    module,
    `import { ProviderError } from 'transplice/provider';
    export default { limits: {}, translate() { throw new ProviderError('provider_quota_exceeded', 'No credit.'); } };`,
  );
  const { url } = await keep(startGateway({ config: { providers: { own: { type: 'module', module } } } }));

  const job = new TranspliceClient({ url }).translate({ text: 'Hello', from: 'en', to: 'es' });

  await expect(job).rejects.toMatchObject({ name: 'JobFailedError', code: 'provider_quota_exceeded' });
});
