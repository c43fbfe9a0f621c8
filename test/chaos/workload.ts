import type { Random } from './random.js';

/** The provider refuses, for good, any request that holds this word. */
export const POISON = 'poison';

/** What the provider does to prose. The targets differ, so a result filed under the wrong one is caught. */
export const TRANSLATORS: Record<string, (prose: string) => string> = {
  es: (prose) => prose.toUpperCase(),
  de: (prose) => prose.replaceAll('e', 'ä').replaceAll('o', 'ö'),
};

/** The first has half of the jobs. Each sentence names its tenant, so the provider can see whose it is. */
export const TENANTS = ['shop', 'blog', 'wiki'];
export const keyOf = (tenant: string) => `${tenant}-key-0123456789abcdef`;
/** In a sentence that neighbouring jobs of one tenant have in common. */
export const COMMON = 'common';

export interface PlannedJob {
  tenant: string;
  body: Record<string, unknown>;
  /** A job that is cancelled may complete first. */
  fate: 'completed' | 'failed' | 'cancelled';
  /** Worked out from the template, with no code of the gateway's. */
  translations: Record<string, string | string[]>;
}

type Template = (translate: (prose: string) => string) => string | string[];

const WORDS = 'river stone window garden yellow morning letter bridge orange forest little market'.split(' ');
/** Enough to send a document to a thread and to disk, and its assembly through a queue. */
const LARGE_COMMENT = `<!--${' padding'.repeat(20_000)} -->`;

/** Only jobs that use the memory have sentences in common, so no text should reach the provider twice for one target. */
export function planJob(number: number, random: Random): PlannedJob {
  const fate = random.chance(0.03) ? 'failed' : random.chance(0.04) ? 'cancelled' : 'completed';
  const kind = random.pick(['line', 'line', 'line', 'text', 'array', 'html', 'html', 'xml'] as const);
  const count = kind === 'line' ? 1 : random.chance(0.04) ? random.between(100, 200) : random.between(2, 20);
  const tenant = random.pick([TENANTS[0], ...TENANTS]);
  const memory = random.chance(0.7);
  const sentences = Array.from({ length: count }, (_, index) => {
    if (memory && random.chance(0.3))
      return `The ${tenant} has ${COMMON} notice ${Math.floor(number / 40)} ${index % 8}`;
    const words = Array.from({ length: random.between(3, 9) }, () => random.pick(WORDS));
    return `The ${tenant} note ${number} line ${index} has ${words.join(' ')}`;
  });
  if (fate === 'failed') sentences[random.between(0, count - 1)] += ` ${POISON}`;
  const padding = random.chance(0.25) ? LARGE_COMMENT : '';

  const templates: Record<typeof kind, Template> = {
    line: (t) => t(sentences[0]),
    text: (t) => `${sentences.map(t).join('\n\n')}\n`,
    array: (t) => sentences.map(t),
    html: (t) =>
      padding + sentences.map((each) => `<p class='note'>${t(each)} <b>${t('once more')}</b></p>`).join('\n'),
    xml: (t) => `<notes>${sentences.map((each, id) => `\n  <note id="${id}">${t(each)}</note>`).join('')}\n</notes>`,
  };
  const to = random.chance(0.2) ? ['es', 'de'] : [random.pick(['es', 'de'])];
  return {
    tenant,
    body: {
      text: templates[kind]((prose) => prose),
      format: kind === 'html' || kind === 'xml' ? kind : 'text',
      from: random.chance(0.2) ? undefined : 'en',
      to,
      updateLang: false,
      memory,
    },
    fate,
    translations: Object.fromEntries(to.map((target) => [target, templates[kind](TRANSLATORS[target])])),
  };
}
