import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { missingService } from './needs.js';

/** Without these, Chromium calls its maker's servers at every start. */
const args = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

function findChromium() {
  const { CHROMIUM_BIN, PATH = '' } = process.env;
  // The headless shell opens a page for a fraction of the whole browser's cost.
  const onPath = ['chromium-headless-shell', 'chromium', 'chromium-browser'].flatMap((name) =>
    PATH.split(delimiter).map((dir) => join(dir, name)),
  );
  return (CHROMIUM_BIN ? [CHROMIUM_BIN] : onPath).find((path) => existsSync(path));
}

/** Call from a `before` hook. Headless, with a new empty profile. */
export function launchBrowser(context: Mocha.Context): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath) missingService(context, 'Chromium', 'put chromium on PATH, or set CHROMIUM_BIN');
  return chromium.launch({ executablePath, args, headless: true });
}
