import { fileURLToPath } from 'node:url';
import { consolePages } from '../../adapters/inbound/http/console-pages.js';
import { sessionRoutes, type SessionOptions } from '../../adapters/inbound/http/session.js';
import type { Part } from '../part.js';
import type { Settings } from '../settings.js';

// Run from source, the build is under dist/; run from the build, it is beside us.
const root = import.meta.url.endsWith('.ts') ? '../../dist/' : '../../';
const folder = fileURLToPath(new URL(`${root}adapters/inbound/console/web/`, import.meta.url));

export const consolePart = (session: Omit<SessionOptions, 'timezone'>, { timezone, publicUrl }: Settings): Part => ({
  routes: [...consolePages({ folder, publicUrl }), ...sessionRoutes({ ...session, timezone })],
});
