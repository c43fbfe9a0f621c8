import { isRightToLeft, scriptOf } from '../../core/languages.js';
import { attributeOf, type StartTag, wordSet } from '../kit/tags.js';

/** OpenDocument has each text property three times, and a character takes the one for its kind of script. */
export type ScriptKind = 'western' | 'asian' | 'complex';

const ASIAN = wordSet('Hans Hant Jpan Kore');
const COMPLEX = wordSet('Beng Deva Ethi Gujr Guru Khmr Knda Laoo Mlym Mong Mymr Orya Sinh Taml Telu Thai Tibt');
const LOOKS = ['font-weight', 'font-style', 'font-size'];

export function scriptKindOf(language: string): ScriptKind {
  const script = scriptOf(language) ?? '';
  return ASIAN.has(script) ? 'asian' : COMPLEX.has(script) || isRightToLeft(language) ? 'complex' : 'western';
}

function nameFor(property: string, kind: ScriptKind): string {
  if (kind !== 'western') return `style:${property}-${kind}`;
  return property === 'rfc-language-tag' ? `style:${property}` : `fo:${property}`;
}

/** The attributes of `style:text-properties` that change for a target. `null` removes one. */
export function textPropertiesFor(
  tag: StartTag,
  sourceKind: ScriptKind,
  target: string,
  isDefault: boolean,
): Record<string, string | null> {
  const kind = scriptKindOf(target);
  const values: Record<string, string | null> = {};
  // What was bold in Latin letters must be bold in Arabic ones.
  for (const look of LOOKS) values[nameFor(look, kind)] = attributeOf(tag, nameFor(look, sourceKind)) ?? null;

  const [stated, ofSource] = [kind, sourceKind].map((each) => attributeOf(tag, nameFor('language', each)));
  // `zxx` turns proofing off, as for code.
  if (!isDefault && (stated === undefined || ofSource === 'zxx')) return values;
  const written = new Intl.Locale(target);
  const { region } = written.maximize();
  const country = region && /^[A-Z]{2}$/.test(region) ? region : undefined;
  const script = kind === 'asian' ? undefined : written.script;
  return {
    ...values,
    [nameFor('language', kind)]: written.language,
    [nameFor('country', kind)]: country ?? 'none',
    [nameFor('script', kind)]: script ?? null,
    [nameFor('rfc-language-tag', kind)]: country ? null : target,
  };
}
