// A provider for an in-house engine that answers {"lines": [...]} with {"lines": [...]}.

/** @type {import('transplice/provider').ProviderModule<{url: string, apiKey: string}>} */
export default function acme({ url, apiKey }, http) {
  const headers = { authorization: `Bearer ${apiKey}` };
  const requestBody = ({ texts, from, to }) => JSON.stringify({ lines: texts, source: from, target: to });

  return {
    // The gateway cuts and packs every job to fit these.
    limits: { unit: 'codePoints', maxItemLength: 2000, maxArrayLength: 25, maxRequestLength: 65_536 },
    requestBody,

    // Optional. With it, a pair that the engine lacks is refused before a job is made.
    async languages(signal) {
      const tags = await http.json({ url: `${url}/languages`, headers, signal });
      return { sources: tags, targets: tags };
    },

    // One attempt. `http` sorts failures by status, and the gateway retries, pauses or cuts smaller.
    async translate(request, signal) {
      const reply = await http.json({
        url: `${url}/translate`,
        headers,
        body: requestBody(request),
        signal,
        classify: ({ reason }) => (reason === 'out of credit' ? 'provider_quota_exceeded' : undefined),
      });
      return reply.lines;
    },
  };
}
