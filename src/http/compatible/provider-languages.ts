import type { Languages } from '../../../providers/provider.js';
import type { ConfiguredProvider } from '../../engines/configured-provider.js';

const COMMON_LANGUAGES =
  'ar bg cs da de el en en-GB en-US es et fi fr he hi hu id it ja ko lt lv nb nl pl pt pt-BR pt-PT ro ru sk sl sv th tr uk vi zh zh-Hans zh-Hant'.split(
    ' ',
  );

/** A vendor's format has no way to say "any language", so a provider without a list offers some common ones. */
export async function languagesOf(provider: ConfiguredProvider): Promise<Languages> {
  return (await provider.languages()) ?? { sources: COMMON_LANGUAGES, targets: COMMON_LANGUAGES };
}
