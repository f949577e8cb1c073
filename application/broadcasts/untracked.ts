import { type Audience, partsOf } from '../../domain/audiences/audience.js';
import { trackingOf } from '../../domain/broadcasts/broadcast.js';
import type { Warning } from '../../domain/kernel/warning.js';
import { broadcasts } from '../../projections/broadcasts/broadcasts.js';
import type { App } from '../runtime/app.js';

const trackedAs = { opened: 'opens', clicked: 'clicks' } as const;

/** A condition on what a broadcast did not count holds for everyone or for nobody. */
export async function untrackedWarnings(app: App, { segment }: Audience): Promise<Warning[]> {
  const warnings: Warning[] = [];
  for (const { path, part } of partsOf(segment, 'audience.segment')) {
    const earlier = part.engagement && (await app.documents.get(broadcasts, part.engagement.broadcastId));
    for (const key of ['opened', 'clicked'] as const) {
      const what = trackedAs[key];
      if (!earlier || part.engagement?.[key] === undefined || trackingOf(earlier)[what]) continue;
      const message = `That broadcast does not track ${what}, so nobody counts as having ${key}`;
      warnings.push({ code: 'not-tracked', message, field: `${path}.engagement.${key}`, details: { what } });
    }
  }
  return warnings;
}
