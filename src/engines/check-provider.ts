import { matchPair } from '../../providers/match-pair.js';
import { ProviderError, type Languages, type TranslationRequest } from '../../providers/provider.js';
import { messageOf } from '../core/errors.js';
import { matchLanguage } from '../core/languages.js';
import type { ConfiguredProvider } from './configured-provider.js';

export interface ProviderCheck {
  ok: boolean;
  from?: string;
  to?: string;
  translation?: string;
  error?: string;
}

const SENTENCES: Record<string, string> = {
  en: 'The house is big.',
  es: 'La casa es grande.',
  fr: 'La maison est grande.',
  de: 'Das Haus ist groß.',
};

export const LONGEST_TEST_SENTENCE = Math.max(...Object.values(SENTENCES).map(({ length }) => length));

/** One sentence of our own, in a pair that the provider offers. */
export async function testRequest(provider: ConfiguredProvider): Promise<TranslationRequest> {
  const languages = await provider.languages();
  const { from, to } = (languages && choosePair(languages)) ?? { from: 'en', to: 'es' };
  const sentence = SENTENCES[matchLanguage(from, Object.keys(SENTENCES)) ?? 'en']!;
  return { texts: [sentence], markup: false, from, to, options: {} };
}

/** Sends the test request, with a single attempt. */
export async function checkProvider(provider: ConfiguredProvider): Promise<ProviderCheck> {
  const request = await testRequest(provider);
  const { from, to } = request;
  try {
    const [translation] = await provider.translate(request);
    if (translation instanceof ProviderError) throw translation;
    if (translation!.text.trim()) return { ok: true, from, to, translation: translation!.text };
    return { ok: false, from, to, error: 'The translation is empty.' };
  } catch (error) {
    return { ok: false, from, to, error: messageOf(error) };
  }
}

/** A pair whose source has a sentence here, if there is one. */
function choosePair(languages: Languages): { from: string; to: string } | undefined {
  for (const from of [...Object.keys(SENTENCES), ...languages.sources]) {
    for (const to of ['es', ...languages.targets]) {
      const pair = matchLanguage(from, [to]) ? undefined : matchPair(languages, from, to);
      if (pair) return { from: pair.from!, to: pair.to };
    }
  }
  return undefined;
}
