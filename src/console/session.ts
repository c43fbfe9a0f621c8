import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { TranspliceClient } from 'transplice/client';

const KEY_NAME = 'transplice-key';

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

/** A browser that blocks site data throws on any use of storage. The key then lasts until the page is reloaded. */
export function recallKey(): string | undefined {
  try {
    return sessionStorage.getItem(KEY_NAME) ?? undefined;
  } catch {
    return undefined;
  }
}

export function keepKey(key: string | undefined): void {
  try {
    if (key === undefined) sessionStorage.removeItem(KEY_NAME);
    else sessionStorage.setItem(KEY_NAME, key);
  } catch {
    // See `recallKey`.
  }
}
