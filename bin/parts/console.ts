import { fileURLToPath } from 'node:url';
import { consolePages } from '../../adapters/inbound/http/console-pages.js';
import { dealListingRoutes } from '../../adapters/inbound/http/deal-listing.js';
import { ledgerReportRoutes } from '../../adapters/inbound/http/ledger-reports.js';
import { overviewRoutes } from '../../adapters/inbound/http/overview.js';
import { peopleLookupRoutes } from '../../adapters/inbound/http/people-lookups.js';
import { previewRoutes } from '../../adapters/inbound/http/previews.js';
import { sessionRoutes, type SessionOptions } from '../../adapters/inbound/http/session.js';
import { channels } from '../../domain/audience.js';
import type { Part } from '../part.js';
import type { Settings } from '../settings.js';

// Run from source, the build is under dist/; run from the build, it is beside us.
const root = import.meta.url.endsWith('.ts') ? '../../dist/' : '../../';
const folder = fileURLToPath(new URL(`${root}adapters/inbound/console/web/`, import.meta.url));

export function consolePart(session: Omit<SessionOptions, 'timezone'>, settings: Settings): Part {
  const { timezone, publicUrl } = settings;
  const context = { app: session.app, configured: channels.filter((channel) => settings[channel] !== undefined) };
  const forScreens = [overviewRoutes, previewRoutes, ledgerReportRoutes, peopleLookupRoutes, dealListingRoutes];
  return {
    routes: [
      ...consolePages({ folder, publicUrl }),
      ...sessionRoutes({ ...session, timezone }),
      ...forScreens.flatMap((routesFor) => routesFor(context)),
    ],
  };
}
