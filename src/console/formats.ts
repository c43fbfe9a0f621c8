import type { FormatList, TranspliceClient } from 'transplice/client';
import { useClient } from './session.js';
import { useResource, type Resource } from './ui/requests.js';

export type FormatFacts = FormatList['formats'][number];

const known = new WeakMap<TranspliceClient, FormatFacts[]>();

/** The gateway's formats. They do not change while it runs, so an answer is kept. */
export function useFormats(): Resource<FormatFacts[]> {
  const client = useClient();
  return useResource(
    async (signal) => {
      const formats = known.get(client) ?? (await client.formats({ signal }));
      known.set(client, formats);
      return formats;
    },
    [client],
  );
}

export function formatName(formats: FormatFacts[] | undefined, id: string): string {
  return formats?.find((format) => format.id === id)?.name ?? id;
}
