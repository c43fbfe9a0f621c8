import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { TranspliceClient } from 'transplice/client';

/** What the tab keeps through a reload. */
type Kept = 'key' | 'reviewer';

export const ClientContext = createContext<TranspliceClient | undefined>(undefined);

export function useClient(): TranspliceClient {
  return useContext(ClientContext)!;
}

export function connect(apiKey: string | undefined, onUnauthorized?: () => void): TranspliceClient {
  return new TranspliceClient({
    // The page's own address, so that the console works behind a proxy's path prefix.
    url: location.href,
    apiKey,
    // Someone is watching: say soon that something is wrong.
    retries: 2,
    maxRetryMs: 10_000,
    async fetch(url, init) {
      const response = await fetch(url, init);
      if (response.status === 401) onUnauthorized?.();
      return response;
    },
  });
}

/** A browser that blocks site data throws on any use of storage. A value then lasts until the page is reloaded. */
export function recall(name: Kept): string | undefined {
  try {
    return sessionStorage.getItem(`transplice-${name}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function keep(name: Kept, value: string | undefined): void {
  try {
    if (value === undefined) sessionStorage.removeItem(`transplice-${name}`);
    else sessionStorage.setItem(`transplice-${name}`, value);
  } catch {
    // See `recall`.
  }
}
