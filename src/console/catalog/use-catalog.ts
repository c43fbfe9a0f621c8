import { useEffect, useState } from 'preact/hooks';
import type { CatalogStatus, CatalogSummary } from 'transplice/client';
import { useClient } from '../session.js';
import { useDebounced, useResource, type Resource } from '../ui/requests.js';

const BUSY_POLL_MS = 1000;
const FAILING_POLL_MS = 10_000;
/** For a proxy that holds events back. */
const IDLE_POLL_MS = 60_000;

/** A catalog's status, kept current. Its events cost one request, however long the page stays open. */
export function useCatalog(name: string): Resource<CatalogStatus> {
  const client = useClient();
  const status = useResource((signal) => client.catalog(name).status({ signal }), [name], pollMsOf);
  const [announced, setAnnounced] = useState<number>();
  const isVisible = useIsVisible();
  const exists = status.value !== undefined;

  // A browser has few connections to one host, so a hidden tab gives its own up.
  useEffect(() => {
    if (!isVisible || !exists) return;
    const stop = new AbortController();
    void client.catalog(name).watch(setAnnounced, { signal: stop.signal });
    return () => stop.abort();
  }, [client, name, isVisible, exists]);

  const settled = useDebounced(announced);
  useEffect(() => {
    if (status.value && status.value.version !== settled) status.reload();
  }, [settled]);
  return status;
}

/** Failures and progress make no version, and so no event. */
function pollMsOf({ translating, coverage }: CatalogSummary): number {
  if (translating) return BUSY_POLL_MS;
  return Object.values(coverage).some(({ failed }) => failed > 0) ? FAILING_POLL_MS : IDLE_POLL_MS;
}

function useIsVisible(): boolean {
  const [isVisible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const follow = (): void => setVisible(!document.hidden);
    document.addEventListener('visibilitychange', follow);
    return () => document.removeEventListener('visibilitychange', follow);
  }, []);
  return isVisible;
}
