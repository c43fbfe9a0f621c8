import { Fragment, type VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { KeyPage } from './key-page.js';
import { linkTo, oneOf, SECTIONS, usePlace, type Section } from './navigation.js';
import { PAGES } from './pages.js';
import { ClientContext, connect, keep, recall } from './session.js';
import { TranslatePage } from './translate/translate-page.js';
import { hasUnsaved, mayDiscard } from './unsaved.js';

export function App(): VNode {
  const [key, setKey] = useState(() => recall('key'));
  const [locked, setLocked] = useState(false);
  // When a key is withdrawn in the middle of someone's typing, their page waits behind the one that asks for a key.
  const [keepsPages, setKeepsPages] = useState(false);
  const changeKey = (next?: string, keepsText = false): void => {
    keep('key', next);
    setKey(next);
    setLocked(next === undefined);
    setKeepsPages(keepsText);
  };
  const client = useMemo(() => connect(key, () => changeKey(undefined, hasUnsaved('tab'))), [key]);
  const { section: named, id } = usePlace();
  const section = oneOf(named, SECTIONS) ?? 'translate';
  const main = useRef<HTMLElement>(null);
  const opened = useRef(false);

  useEffect(() => {
    document.title = `${locked ? 'API key' : PAGES[section].title} · Transplice`;
    // As after a page load, the keyboard and a screen reader start again from the top.
    if (opened.current && !locked) {
      main.current!.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    opened.current = true;
  }, [section, id, locked]);

  return (
    <ClientContext.Provider value={client}>
      <header class="masthead">
        <span class="brand">
          <img src={document.querySelector<HTMLLinkElement>('link[rel=icon]')!.href} alt="" />
          Transplice
        </span>
        {!locked && (
          <nav aria-label="Console">
            {SECTIONS.map((one) => (
              <a href={linkTo(one)} aria-current={one === section ? 'page' : undefined}>
                {PAGES[one].title}
              </a>
            ))}
          </nav>
        )}
        <span class="row aside">
          <a href="docs">API</a>
          {key !== undefined && (
            <button type="button" class="quiet" onClick={() => mayDiscard('tab') && changeKey()}>
              Forget key
            </button>
          )}
        </span>
      </header>
      <main ref={main} tabIndex={-1}>
        {locked && <KeyPage onAccept={changeKey} />}
        <div hidden={locked}>{(!locked || keepsPages) && <Pages section={section} id={id} shown={!locked} />}</div>
      </main>
    </ClientContext.Provider>
  );
}

function Pages({ section, id, shown }: { section: Section; id: string | undefined; shown: boolean }): VNode {
  return (
    <>
      {/* Hidden, not removed: a draft and its result outlast a look at another page. */}
      <div hidden={section !== 'translate'}>
        <TranslatePage shown={shown && section === 'translate'} />
      </div>
      <Fragment key={`${section} ${id}`}>{PAGES[section].show(id)}</Fragment>
    </>
  );
}
