import type { SignatureV4 } from '@smithy/signature-v4';
import { messageOf } from '../src/core/errors.js';
import { ProviderError, type ProviderHttp } from './provider.js';

const TOKEN_TIMEOUT_MS = 30_000;

interface Account {
  region: string;
  accessKeyId?: string;
  secretAccessKey?: string;
  sessionToken?: string;
}

type SdkRequest = Parameters<SignatureV4['presign']>[0];
type Sign = (url: string, headers: Record<string, string>, body: string) => Promise<Record<string, string>>;

/** Gives the headers of a POST to Amazon Translate, signed by AWS's library. */
export async function createSigner(
  { region, accessKeyId, secretAccessKey, sessionToken }: Account,
  http: ProviderHttp,
): Promise<Sign> {
  const [{ SignatureV4 }, { Sha256 }] = await Promise.all([
    import('@smithy/signature-v4'),
    import('@aws-crypto/sha256-js'),
  ]);
  const credentials = accessKeyId
    ? { accessKeyId, secretAccessKey: secretAccessKey!, sessionToken }
    : await credentialChain(region, http);
  const signer = new SignatureV4({ service: 'translate', region, credentials, sha256: Sha256, applyChecksum: false });
  return async (url, headers, body) => {
    const { protocol, host, hostname, pathname } = new URL(url);
    const signed = await signer.sign({
      method: 'POST',
      protocol,
      hostname,
      path: pathname,
      headers: { ...headers, host },
      body,
    });
    return signed.headers;
  };
}

/** AWS's usual search: variables, profile, web identity, then the container's or machine's role. */
async function credentialChain(
  region: string,
  http: ProviderHttp,
): Promise<ConstructorParameters<typeof SignatureV4>[0]['credentials']> {
  const { defaultProvider } = await import('@aws-sdk/credential-provider-node');
  // The SDK's own transport ignores HTTPS_PROXY.
  const requestHandler = {
    async handle({ protocol, hostname, port, path, query, method, headers, body }: SdkRequest) {
      const search = new URLSearchParams(query as Record<string, string>).toString();
      const url = `${protocol}//${hostname}${port ? `:${port}` : ''}${path}${search && `?${search}`}`;
      const reply = await http.send({
        url,
        method,
        headers,
        body: body as string | undefined,
        signal: AbortSignal.timeout(TOKEN_TIMEOUT_MS),
      });
      return { response: { statusCode: reply.status, headers: reply.headers, body: Buffer.from(reply.text) } };
    },
  };
  const find = defaultProvider({ clientConfig: { region, requestHandler, maxAttempts: 1 } });
  return () =>
    find().catch((error: Error & { $metadata?: { httpStatusCode?: number } }) => {
      const mayHeal =
        error instanceof ProviderError ||
        /Timeout|Throttling/.test(error.name) ||
        (error.$metadata?.httpStatusCode ?? 0) >= 500;
      throw new ProviderError(
        mayHeal ? 'provider_unavailable' : 'provider_unauthorized',
        `No AWS credentials: ${messageOf(error)}`,
      );
    });
}
