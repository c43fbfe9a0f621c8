import type { FormatList, TranspliceClient } from 'transplice/client';
import { useClient } from './session.js';
import { useResource, type Resource } from './ui/requests.js';

export type FormatFacts = FormatList['formats'][number];

const known = new WeakMap<TranspliceClient, Promise<FormatFacts[]>>();

/** The gateway's formats. They do not change while it runs, so one answer serves every caller. */
export function useFormats(): Resource<FormatFacts[]> {
  const client = useClient();
  return useResource(() => {
    if (!known.has(client)) {
      const asked = client.formats();
      known.set(client, asked);
      asked.catch(() => known.delete(client));
    }
    return known.get(client)!;
  }, []);
}

export function formatName(formats: FormatFacts[] | undefined, id: string): string {
  return formats?.find((format) => format.id === id)?.name ?? id;
}
