import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { CatalogStatus, MessageInput } from 'transplice/client';
import { entriesOf, type Message } from '../../messages/message.js';
import { useClient } from '../session.js';
import { Badge } from '../ui/feedback.js';
import { capitalized, writtenIn } from '../ui/wording.js';
import { ownText, PhraseEditor, type Phrase } from './phrase-editor.js';

interface PhraseRowProps {
  catalog: CatalogStatus;
  phrase: Phrase;
  locale: string;
  onSaved: () => void;
}

export function PhraseRow({ catalog, phrase, locale, onSaved }: PhraseRowProps): VNode {
  const client = useClient();
  const [editing, setEditing] = useState<boolean>();
  const [saved, setSaved] = useState<{ over: Phrase; translation: Phrase['translations'][string] }>();
  const translation = saved?.over === phrase ? saved.translation : phrase.translations[locale];
  const editButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (editing === false) editButton.current!.focus();
  }, [editing]);

  async function save(message: MessageInput): Promise<void> {
    setSaved({
      over: phrase,
      translation: await client.catalog(catalog.name).setTranslation(phrase.id, locale, message),
    });
    setEditing(false);
    onSaved();
  }

  return (
    <li class="phrase">
      <div class="pane">
        <Wording message={phrase} locale={catalog.sourceLocale} />
        <p class="muted">
          <code>{phrase.id}</code> {phrase.context && <bdi>· {phrase.context}</bdi>}
        </p>
      </div>
      {editing ? (
        <PhraseEditor {...{ phrase, translation, locale }} onSave={save} onCancel={() => setEditing(false)} />
      ) : (
        <div class="translation">
          <div class="pane grow">
            {translation && <Wording message={translation} locale={locale} />}
            <p class="row">
              <Badge tone={!translation ? 'bad' : translation.origin === 'person' ? 'good' : 'plain'}>
                {capitalized(translation?.origin ?? 'missing')}
              </Badge>
              {translation?.stale && <Badge tone="warn">Stale</Badge>}
            </p>
          </div>
          <button type="button" ref={editButton} aria-label={`Edit ${phrase.id}`} onClick={() => setEditing(true)}>
            Edit
          </button>
        </div>
      )}
    </li>
  );
}

function Wording({ message, locale }: { message: Message; locale: string }): VNode {
  return (
    <div class="wording" translate={false} {...writtenIn(locale)}>
      <p>{ownText(message)}</p>
      {entriesOf(message.forms ?? {}).map(([category, form]) => (
        <p>
          <small {...writtenIn('en')}>{category}</small> {form}
        </p>
      ))}
    </div>
  );
}
