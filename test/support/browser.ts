import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type BrowserContextOptions } from 'playwright-core';

/** The first has no windows or toolbars to draw, and takes a third of the processor time. */
const PROGRAMS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];

/** The machine's own Chromium, headless. */
export async function startBrowser() {
  const executablePath = PROGRAMS.flatMap((name) =>
    process.env.PATH!.split(delimiter).map((folder) => join(folder, name)),
  ).find((path) => existsSync(path));
  if (!executablePath) throw new Error(`These tests need a browser on the PATH: one of ${PROGRAMS.join(', ')}.`);
  // A test's page lives too briefly to gain from the optimising compilers. Benchmarks keep them.
  const tuning = process.env.JEST_WORKER_ID ? ['--js-flags=--max-opt=1'] : [];
  const browser = await chromium.launch({ executablePath, args: ['--no-proxy-server', ...tuning] });

  return {
    /** A page with storage of its own, the URLs that it asked for, and its errors, those of its security policy too. */
    async open(url: string, options?: BrowserContextOptions) {
      const page = await browser.newPage(options);
      const requests: string[] = [];
      const errors: string[] = [];
      page.on('request', (request) => requests.push(request.url()));
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
      await page.goto(url);
      return { page, requests, errors };
    },
    close: () => browser.close(),
  };
}

export type Browser = Awaited<ReturnType<typeof startBrowser>>;
