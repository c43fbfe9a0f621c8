import { providerOfType, type ProviderFacts } from '../vendor-request.js';

const PREFIX = 'ai.text.translate.';
const OWN_PREFIX = `${PREFIX}transplice.`;

/** By type of provider. An id is a vendor, then one of its APIs and often a version; the vendor alone decides. */
const VENDORS = new Map([
  ['deepl', { vendor: 'DeepL', api: 'api' }],
  ['google', { vendor: 'Google', api: 'translate_api.v3' }],
  ['azure', { vendor: 'Microsoft', api: 'translator_text_api.3-0' }],
  ['amazon', { vendor: 'Amazon', api: 'translate' }],
]);

export function vendorOf({ type }: ProviderFacts): string {
  return VENDORS.get(type)?.vendor ?? type;
}

export function idOf(provider: ProviderFacts, providers: ProviderFacts[]): string {
  const known = VENDORS.get(provider.type);
  if (!known || providerOfType(providers, provider.type) !== provider) return OWN_PREFIX + provider.name;
  return `${PREFIX}${known.vendor.toLowerCase()}.${known.api}`;
}

export function findProvider(id: string, providers: ProviderFacts[]): ProviderFacts | undefined {
  return (
    providers.find(({ name }) => id === name || id === OWN_PREFIX + name) ??
    providers
      .filter((provider) => id.startsWith(`${PREFIX}${vendorOf(provider).toLowerCase()}.`))
      .map(({ type }) => providerOfType(providers, type))[0]
  );
}
