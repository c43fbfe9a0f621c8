import type { VNode } from 'preact';
import { Badge } from '../../ui/feedback.js';
import { capitalized, nameOf } from '../../ui/wording.js';
import type { Row } from './row.js';
import { Wording } from './wording.js';

/** A translation, and what apps get instead if they do not get it. */
export function TranslationView({ row: { translations, fallback }, locale }: { row: Row; locale: string }): VNode {
  const translation = translations[locale];
  return (
    <>
      {translation && (
        <div class={fallback && 'unserved'}>
          <Wording message={translation} locale={locale} />
        </div>
      )}
      {fallback && (
        <div class="fallback">
          <p class="muted">
            {translation && 'Its placeholders no longer fit the source. '}
            Apps get {nameOf(fallback.locale)}:
          </p>
          <Wording message={fallback} locale={fallback.locale} />
        </div>
      )}
    </>
  );
}

export function TranslationBadges({ row, locale }: { row: Row; locale: string }): VNode {
  const translation = row.translations[locale];
  return (
    <>
      <Badge tone={!translation ? 'bad' : translation.origin === 'person' ? 'good' : 'plain'}>
        {capitalized(translation?.origin ?? 'missing')}
      </Badge>
      {translation?.doubts && <Badge tone="warn">Doubtful: {translation.doubts.join(', ').replaceAll('_', ' ')}</Badge>}
      {translation?.stale && <Badge tone="warn">Stale</Badge>}
    </>
  );
}
