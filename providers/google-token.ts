import { createPrivateKey } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { JWT } from 'google-auth-library';
import * as z from 'zod';
import { messageOf, StartupError } from '../src/core/errors.js';
import { tryParseJson } from '../src/core/try-parse-json.js';
import type { ProviderHttp } from './provider.js';

const SCOPE = 'https://www.googleapis.com/auth/cloud-translation';
const TOKEN_TIMEOUT_MS = 30_000;

const keyFile = z.object({
  project_id: z.string(),
  client_email: z.string(),
  private_key: z.string().refine(isPrivateKey),
  token_uri: z.url().default('https://oauth2.googleapis.com/token'),
});
const tokenReply = z.object({ access_token: z.string(), expires_in: z.number() });

type ServiceAccount = z.infer<typeof keyFile>;

export async function readServiceAccount(path: string): Promise<ServiceAccount> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    // Without the path, since people paste the key itself here.
    throw new StartupError(`the file that "credentials" names cannot be read (${error.code ?? messageOf(error)}).`);
  });
  const account = keyFile.safeParse(tryParseJson(new TextDecoder().decode(bytes)));
  if (account.success) return account.data;
  const field = account.error.issues[0]!.path[0];
  const fault = field ? `has no valid "${String(field)}"` : 'is not JSON in UTF-8';
  throw new StartupError(`${path} ${fault}. "credentials" must name a service account's key file, as downloaded.`);
}

/** A service account's access token. Google's library signs, caches and renews it. */
export class GoogleToken {
  #client: Promise<JWT> | undefined;

  constructor(
    private readonly account: ServiceAccount,
    private readonly http: ProviderHttp,
  ) {}

  async get(): Promise<string> {
    const client = await (this.#client ??= this.#createClient());
    return (await client.getAccessToken()).token!;
  }

  forget(): void {
    this.#client = undefined;
  }

  async #createClient(): Promise<JWT> {
    const { JWT } = await import('google-auth-library');
    const client = new JWT({ email: this.account.client_email, key: this.account.private_key, scopes: SCOPE });
    // In place of the library's own transport, which has its own retries and its own reading of NO_PROXY.
    const request = async ({ data }: { data: URLSearchParams }): Promise<{ data: unknown }> => ({
      data: await this.http.json({
        url: this.account.token_uri,
        headers: { 'content-type': 'application/x-www-form-urlencoded' },
        body: data.toString(),
        signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS),
        reply: tokenReply,
        classify: ({ status }) => (status === 400 ? 'provider_unauthorized' : undefined),
      }),
    });
    Object.assign(client.transporter, { request });
    return client;
  }
}

function isPrivateKey(pem: string): boolean {
  try {
    createPrivateKey(pem);
    return true;
  } catch {
    return false;
  }
}
