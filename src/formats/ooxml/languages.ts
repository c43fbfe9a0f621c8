import { remembering } from '../../core/remembering.js';

/** Office tells these apart by script, as in `sr-Latn-RS`. */
const IN_SEVERAL_SCRIPTS = new Set(['az', 'bs', 'sr', 'tg', 'uz']);

export const RIGHT_TO_LEFT_LETTERS = '\\u0590-\\u08FF\\uFB1D-\\uFDCF\\uFDF0-\\uFDFF\\uFE70-\\uFEFC';

/** Office finds a dictionary by language and region, so `es` is written `es-ES`. */
export const officeLanguage = remembering((tag): string => {
  const { language, script, region } = new Intl.Locale(tag).maximize();
  const parts = [language === 'no' ? 'nb' : language, IN_SEVERAL_SCRIPTS.has(language) && script, region];
  return parts.filter(Boolean).join('-');
});
