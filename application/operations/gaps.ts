import { asset } from '../../domain/content/asset.js';
import { engagement } from '../../domain/engagement/engagement.js';
import { pollCopy } from '../../domain/engagement/poll.js';
import { parseStream } from '../../domain/kernel/aggregate.js';
import { request } from '../../domain/kernel/idempotency.js';
import { keptTotals } from '../../domain/reports/kept-totals.js';
import { outbox } from '../../domain/webhooks/outbox.js';

const shortened = [request, outbox, keptTotals, asset, engagement, pollCopy].map(({ prefix }) => prefix);

/** Retention deletes the start of such a stream, or all of it before it is begun anew. Its revisions then have gaps. */
export const mayHaveGaps = (stream: string): boolean => shortened.includes(parseStream(stream).prefix);
