import type { VNode } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { CatalogPage } from './catalog/catalog-page.js';
import { CatalogsPage } from './catalog/catalogs-page.js';
import { JobPage } from './job/job-page.js';
import { JobsPage } from './job/jobs-page.js';
import { KeyPage } from './key-page.js';
import { linkTo, SECTIONS, usePlace, type Place, type Section } from './navigation.js';
import { ClientContext, connect, keepKey, recallKey } from './session.js';
import { TranslatePage } from './translate/translate-page.js';

export function App(): VNode {
  const [key, setKey] = useState(recallKey);
  const [locked, setLocked] = useState(false);
  const changeKey = (next?: string): void => {
    keepKey(next);
    setKey(next);
    setLocked(next === undefined);
  };
  const client = useMemo(() => connect(key, changeKey), [key]);
  const place = usePlace();
  const main = useRef<HTMLElement>(null);
  const opened = useRef(false);

  useEffect(() => {
    document.title = `${locked ? 'API key' : SECTIONS[place.section]} · Transplice`;
    // As after a page load, the keyboard and a screen reader start again from the top.
    if (opened.current && !locked) {
      main.current!.focus({ preventScroll: true });
      scrollTo(0, 0);
    }
    opened.current = true;
  }, [place, locked]);

  return (
    <ClientContext.Provider value={client}>
      <header class="masthead">
        <span class="brand">
          <img src={document.querySelector<HTMLLinkElement>('link[rel=icon]')!.href} alt="" />
          Transplice
        </span>
        {!locked && (
          <nav aria-label="Console">
            {Object.entries(SECTIONS).map(([section, name]) => (
              <a href={linkTo(section as Section)} aria-current={section === place.section ? 'page' : undefined}>
                {name}
              </a>
            ))}
          </nav>
        )}
        <span class="row aside">
          <a href="docs">API</a>
          {key !== undefined && (
            <button type="button" class="quiet" onClick={() => changeKey()}>
              Forget key
            </button>
          )}
        </span>
      </header>
      <main ref={main} tabIndex={-1}>
        {locked ? <KeyPage onAccept={changeKey} /> : <Pages {...place} />}
      </main>
    </ClientContext.Provider>
  );
}

function Pages({ section, id }: Place): VNode {
  return (
    <>
      {/* Hidden, not removed: a draft and its result outlast a look at another page. */}
      <div hidden={section !== 'translate'}>
        <TranslatePage shown={section === 'translate'} />
      </div>
      {section === 'jobs' && (id ? <JobPage key={id} id={id} /> : <JobsPage />)}
      {section === 'catalogs' && (id ? <CatalogPage key={id} name={id} /> : <CatalogsPage />)}
    </>
  );
}
