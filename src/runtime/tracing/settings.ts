const PROTOCOLS = ['http/protobuf', 'http/json', 'grpc'] as const;

export type Protocol = (typeof PROTOCOLS)[number];

/**
 * How spans are to be sent, or why they cannot be, or nothing if tracing is off. The SDK reads the other variables
 * itself. These are often set for a whole cluster, so a fault in them does not stop the gateway.
 */
export function readTraceSettings(env: NodeJS.ProcessEnv): { protocol?: Protocol; fault?: string } {
  const read = (name: string): string | undefined => env[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
  const ofExporter = (name: string): string | undefined =>
    read(`EXPORTER_OTLP_TRACES_${name}`) ?? read(`EXPORTER_OTLP_${name}`);
  const exporters = read('TRACES_EXPORTER')?.split(/\s*,\s*/);
  const endpoint = ofExporter('ENDPOINT');
  if (read('SDK_DISABLED') === 'true' || exporters?.includes('none') || !(exporters ?? endpoint)) return {};
  if (exporters && !exporters.includes('otlp')) return { fault: 'OTEL_TRACES_EXPORTER must be otlp or none.' };

  const protocol = PROTOCOLS.find((known) => known === (ofExporter('PROTOCOL') ?? PROTOCOLS[0]));
  if (!protocol) return { fault: `OTEL_EXPORTER_OTLP_PROTOCOL must be one of: ${PROTOCOLS.join(', ')}.` };
  // The SDK would send to its default address instead, without a word.
  if (endpoint && protocol !== 'grpc' && !(/^https?:\/\//.test(endpoint) && URL.canParse(endpoint)))
    return { fault: 'OTEL_EXPORTER_OTLP_ENDPOINT must be an http or https URL.' };
  return { protocol };
}
