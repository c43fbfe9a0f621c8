import { useRef } from 'preact/hooks';
import type { CatalogStatus } from 'transplice/client';
import { oneOf, useParams } from '../../navigation.js';
import { hasUnsaved } from '../../unsaved.js';

/**
 * The target in the address, or else the first. A change of the catalog's settings does not switch it under someone
 * who is typing, as that would close their editor.
 */
export function useLocale({ targetLocales }: CatalogStatus): string | undefined {
  const { locale: asked } = useParams<'locale'>();
  const last = useRef<{ asked?: string; locale?: string }>({});
  const { locale } = last.current;
  const stays = locale && asked === last.current.asked && (targetLocales.includes(locale) || hasUnsaved('place'));
  if (!stays) last.current = { asked, locale: oneOf(asked, targetLocales) ?? targetLocales[0] };
  return last.current.locale;
}
