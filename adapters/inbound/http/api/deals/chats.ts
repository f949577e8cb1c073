import { z } from 'zod';
import { closeDocument } from '../../../../../application/deals/close-document.js';
import type { Desk } from '../../../../../application/deals/desk.js';
import { issueMemberToken } from '../../../../../application/deals/member-tokens.js';
import { getChat, listChats, listMessages } from '../../../../../application/deals/queries.js';
import { once } from '../../../../../application/runtime/idempotency.js';
import type { Closure } from '../../../../../domain/deals/deal-chat.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { route, type Route } from '../../frame/route.js';
import { formatTime, pageOf, pageQuery, timeAnswer } from '../../frame/schemas.js';
import { shownPage } from '../kernel/pages.js';
import { dealAnswer, dealParams, guidInput, messageAnswer, showMessage, userIdInput, viewerQuery } from './schemas.js';
import { dealStreamRoute, type StreamOptions } from './stream.js';

export function dealChatRoutes(options: StreamOptions & { desk: Omit<Desk, 'app'>; tokenLifeMs: number }): Route[] {
  const { desk, authentication, corsOrigins, tokenLifeMs } = options;
  const forMembers = { method: 'GET', authentication, corsOrigins } as const;

  const closing = (action: string, status: Closure): Route =>
    route({
      method: 'POST',
      path: `/deals/{dealId}/documents/{documentId}/${action}`,
      summary: `Close a document's open cards as ${status}, parked ones too`,
      right: "close a document's cards",
      params: dealParams.extend({ documentId: guidInput }),
      idempotent: true,
      answer: z.object({ closed: z.int().describe('How many cards were open') }),
      handle: ({ app, actor, params, idempotency }) =>
        once(app, idempotency, () => closeDocument({ ...desk, app }, actor, { ...params, status })),
    });

  return [
    route({
      ...forMembers,
      path: '/deals/{dealId}/messages',
      summary: "A deal's chat as one member sees it",
      right: 'read deal chats without a member token',
      params: dealParams,
      query: pageQuery.extend({ ...viewerQuery, order: z.enum(['asc', 'desc']).default('asc').describe('By seq') }),
      answer: pageOf(messageAnswer),
      handle: async ({ app, actor, params, query: { as, order, limit, cursor } }) =>
        shownPage(await listMessages(app, actor, params.dealId, { as, order, limit, cursor }), showMessage),
    }),
    dealStreamRoute(options),
    route({
      ...forMembers,
      path: '/chats',
      summary: "A member's chats, the most recently active first",
      right: 'read deal chats without a member token',
      query: pageQuery.extend(viewerQuery),
      answer: pageOf(z.object({ dealId: z.string(), lastMessage: messageAnswer.nullable() })),
      async handle({ app, actor, query: { as, limit, cursor } }) {
        const page = await listChats(app, actor, { as, limit, cursor });
        return shownPage(page, ({ dealId, lastMessage }) => ({
          dealId,
          lastMessage: lastMessage && showMessage(lastMessage),
        }));
      },
    }),
    route({
      method: 'POST',
      path: '/chats/tokens',
      summary: "Issue a short-lived token that opens one user's chats",
      right: 'issue member tokens',
      body: z.strictObject({ userId: userIdInput }),
      idempotent: true,
      status: 201,
      answer: z.object({ token: z.string(), userId: z.string(), expiresAt: timeAnswer }),
      async handle({ app, actor, body: { userId }, idempotency }) {
        // Only the expiry is stored, and the same token follows from it.
        const expiry = await once(app, idempotency, () => Promise.resolve(ok(app.clock.now() + tokenLifeMs)));
        if (!expiry.ok) return expiry;
        const token = await issueMemberToken(app, actor, { userId, expiresAt: expiry.value });
        return token.ok ? ok({ token: token.value, userId, expiresAt: formatTime(expiry.value) }) : token;
      },
    }),
    route({
      method: 'GET',
      path: '/deals/{dealId}',
      summary: "A deal's present members",
      right: "see a deal's members",
      params: dealParams,
      answer: dealAnswer,
      async handle({ app, actor, params: { dealId } }) {
        const found = await getChat(app, actor, dealId);
        if (!found.ok) return found;
        return ok({ dealId, members: found.value.membership?.members ?? [], lastSeq: found.value.seq });
      },
    }),
    closing('complete', 'Completed'),
    closing('cancel', 'Cancelled'),
  ];
}
