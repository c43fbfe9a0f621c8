/** The languages that DeepL names otherwise than canonical BCP 47 does. The gateway reads both spellings. */
const CODES = new Map(Object.entries({ fil: 'tl', ku: 'kmr', kok: 'gom', 'fa-AF': 'prs', no: 'nb' }));

/** DeepL lists English and Portuguese targets by variant only, and its clients refuse the bare codes. */
const TARGET_CODES = new Map(
  Object.entries({ en: ['en-US'], pt: ['pt-BR'], zh: ['zh', 'zh-Hans'], 'zh-Hans': ['zh', 'zh-Hans'] }),
);

/** A bare `PT` is European at DeepL, where the gateway's own `pt` is Brazilian. */
export function targetTagOf(code: string): string {
  return code.trim().toLowerCase() === 'pt' ? 'pt-PT' : code;
}

/** DeepL's source languages have no variants. */
export function sourceCodeOf(tag: string): string {
  const language = tag.split('-')[0]!;
  return CODES.get(tag) ?? CODES.get(language) ?? language;
}

export function targetCodesOf(tag: string): string[] {
  return TARGET_CODES.get(tag) ?? [CODES.get(tag) ?? tag];
}

/** A glossary's languages are in lower case. */
export function glossaryCodeOf(tag: string): string {
  return (CODES.get(tag) ?? tag).toLowerCase();
}
