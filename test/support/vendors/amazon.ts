import { createHash, createHmac } from 'node:crypto';
import { isUnwanted, KEY, type Protocol, type VendorRequest } from './vendor.js';

const PAGES = [
  ['auto', 'en', 'de', 'es', 'es-MX', 'fr'],
  ['no', 'pt', 'pt-PT', 'tl', 'zh', 'zh-TW'],
];

const refusal = (status: number, name: string, message: string) => ({
  status,
  body: { __type: `com.amazonaws.translate#${name}`, message },
});
const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** Signature Version 4, worked out here so that it does not share a fault with the signer. */
function isSigned({ method, url, headers, body }: VendorRequest) {
  const [, scope, names, signature] =
    /Credential=\w+\/(\d+\/eu-west-1\/translate\/aws4_request), SignedHeaders=(\S+), Signature=(\w+)/.exec(
      headers.authorization ?? '',
    ) ?? [];
  if (!scope) return false;
  const canonical = [
    method,
    url.pathname,
    '',
    ...names.split(';').map((name) => `${name}:${headers[name]}`),
    '',
    names,
    sha256(body),
  ];
  const message = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha256(canonical.join('\n'))].join('\n');
  return (
    signature ===
    [...scope.split('/'), message]
      .reduce((key, text) => createHmac('sha256', key).update(text).digest(), Buffer.from(`AWS4${KEY}`))
      .toString('hex')
  );
}

export const amazon: Protocol = {
  entry: (url, secretAccessKey = KEY) => ({
    type: 'amazon',
    url,
    region: 'eu-west-1',
    accessKeyId: 'AKIDLOCAL',
    secretAccessKey,
  }),
  other({ headers, body }) {
    if (body.includes('Action=AssumeRoleWithWebIdentity')) {
      const expiration = new Date(Date.now() + 3_600_000).toISOString();
      const credentials = `<AccessKeyId>ASIALOCAL</AccessKeyId><SecretAccessKey>${KEY}</SecretAccessKey><SessionToken>session</SessionToken><Expiration>${expiration}</Expiration>`;
      return {
        body: `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>${credentials}</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`,
      };
    }
    if (headers['x-amz-target'] !== 'AWSShineFrontendService_20170701.ListLanguages') return undefined;
    const page = JSON.parse(body).NextToken ? 1 : 0;
    return {
      body: { Languages: PAGES[page].map((LanguageCode) => ({ LanguageCode })), NextToken: page ? undefined : 'more' },
    };
  },
  translate(request, translate) {
    if (request.headers['x-amz-target'] !== 'AWSShineFrontendService_20170701.TranslateText')
      return refusal(400, 'UnknownOperationException', '');
    if (!isSigned(request)) return refusal(400, 'InvalidSignatureException', 'The request signature does not match.');
    const { Text, SourceLanguageCode: source, TargetLanguageCode: to } = JSON.parse(request.body);
    if (Buffer.byteLength(Text) > 10_000)
      return refusal(400, 'TextSizeLimitExceededException', 'Input text size exceeds limit.');
    if (![source, to].every((code) => PAGES.flat().includes(code)))
      return refusal(400, 'UnsupportedLanguagePairException', 'Unsupported language pair.');
    if (source === 'auto' && isUnwanted(Text))
      return refusal(400, 'DetectedLanguageLowConfidenceException', 'The language was detected with low confidence.');
    const [{ text, from }] = translate({
      texts: [Text],
      from: source === 'auto' ? undefined : source,
      to,
      markup: /<\w+\/?>/.test(Text),
    });
    return { body: { TranslatedText: text, SourceLanguageCode: from, TargetLanguageCode: to } };
  },
  refusals: {
    provider_rate_limited: [
      refusal(429, 'TooManyRequestsException', 'Slow down.'),
      refusal(400, 'LimitExceededException', 'Limit exceeded.'),
      { status: 400, headers: { 'x-amzn-errortype': 'ThrottlingException:http://internal.example/' }, body: {} },
    ],
    provider_refused_text: [refusal(400, 'DetectedLanguageLowConfidenceException', 'Low confidence.')],
    provider_rejected: [refusal(404, 'ResourceNotFoundException', 'No such terminology.')],
  },
};
