/**
 * V8 is tuned for programs that run for long. One that ends within seconds never earns back the time spent on
 * optimising its code and keeping its heap small. These flags put both off, which saves a quarter of the processor time.
 */
export const SHORT_RUN_FLAGS = [
  '--initial-old-space-size=128',
  '--no-memory-reducer',
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
  // Later releases refuse this flag.
  ...(process.version.startsWith('v20.') ? ['--interrupt-budget=600000'] : []),
];
