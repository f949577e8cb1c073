import { z } from 'zod';
import { approveBroadcast, maxReasonLength, rejectBroadcast } from '../../../../../application/broadcasts/approval.js';
import { readBroadcastFile } from '../../../../../application/broadcasts/files.js';
import type { Actor } from '../../../../../domain/access/actor.js';
import { paramOf, rawRoute, route, type Route } from '../../frame/route.js';
import { identifier, showing } from '../../frame/schemas.js';
import { sendBotFile } from '../content/bot-files.js';
import { broadcastAnswer, showBroadcast } from './schemas.js';

const params = z.object({ id: identifier });

const shown = showing(showBroadcast);

export const approvalRoutes = (): Route[] => [
  route({
    method: 'POST',
    path: '/broadcasts/{id}/approve',
    summary: "Approve a leader's broadcast, or its correction. Past its time, it goes at once",
    right: 'approve a broadcast',
    params,
    conditional: true,
    answer: broadcastAnswer,
    handle: async ({ app, actor, params: { id }, seen }) => shown(await approveBroadcast(app, actor, id, { seen })),
  }),
  route({
    method: 'POST',
    path: '/broadcasts/{id}/reject',
    summary: "Reject a leader's broadcast, or its correction",
    right: 'approve a broadcast',
    params,
    body: z.strictObject({ reason: z.string().describe(`For the leader; up to ${maxReasonLength} characters`) }),
    conditional: true,
    answer: broadcastAnswer,
    handle: async ({ app, actor, params: { id }, body, seen }) =>
      shown(await rejectBroadcast(app, actor, id, body.reason, { seen })),
  }),
  rawRoute({
    method: 'GET',
    path: '/broadcasts/{id}/files/{fileId}',
    summary: "Fetch from Telegram a photo or other file of a leader's broadcast",
    right: 'see a broadcast',
    params: params.extend({ fileId: z.string() }),
    produces: 'application/octet-stream',
    async serve({ app, actor, request, response }) {
      const [id, fileId] = [paramOf(request, 'id'), paramOf(request, 'fileId')];
      sendBotFile(response, await readBroadcastFile(app, actor as Actor, id, fileId));
    },
  }),
];
