import { listDeals } from '../../../../../application/deals/listing.js';
import { route, type Route } from '../../frame/route.js';
import { pageOf, pageQuery } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { dealAnswer } from './schemas.js';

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
      return shownPage(found, (row) => ({ dealId: row.id, members: row.membership?.members ?? [], lastSeq: row.seq }));
    },
  }),
];
