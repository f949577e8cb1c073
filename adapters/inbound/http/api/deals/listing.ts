import { z } from 'zod';
import { listDeals } from '../../../../../application/deals/listing.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { pageOf, pageQuery, showPage } from '../../frame/schemas.js';

const dealAnswer = z.object({
  dealId: z.string(),
  members: z.array(z.object({ userId: z.string(), role: z.string().nullable() })),
  lastSeq: z.int(),
});

export const dealListingRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/deals',
    summary: 'List the deals that have a chat, the most recently active first',
    right: 'list deals',
    query: pageQuery,
    answer: pageOf(dealAnswer),
    async handle({ app, actor, query }) {
      const found = await listDeals(app, actor, query);
      if (!found.ok) return found;
      return ok(
        showPage(found.value, (row) => ({ dealId: row.id, members: row.membership?.members ?? [], lastSeq: row.seq })),
      );
    },
  }),
];
