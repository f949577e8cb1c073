import { z } from 'zod';
import { getPolicy, patchPolicy } from '../../../../../application/policy/policy.js';
import { versionOf } from '../../../../../application/runtime/versions.js';
import { maxCapHours, maxCapMessages } from '../../../../../domain/delivery/limits.js';
import { type Policy, replyRoutes } from '../../../../../domain/policy/policy.js';
import { route, type Route } from '../../frame/route.js';
import { showing, versionAnswer } from '../../frame/schemas.js';

const timeOfDay = z.string().regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'expected a time of day from 00:00 to 23:59');

const cap = z
  .strictObject({ messages: z.int().min(1).max(maxCapMessages), hours: z.number().positive().max(maxCapHours) })
  .nullable()
  .describe('One sender gives one person at most this many messages in any stretch of this many hours');
const quietHours = z
  .strictObject({ from: timeOfDay, to: timeOfDay })
  .nullable()
  .describe("Messages wait while it is between these times in the person's zone");
const leaders = z.strictObject({
  approval: z.boolean().nullable().describe("Whether a leader's broadcast waits for an administrator"),
  perDay: z.int().min(1).max(1000).nullable().describe('The most broadcasts that one leader may send in a day'),
});
const replies = z.enum(replyRoutes).describe("Where people's replies go: nowhere, the inbox, or their leader too");

const answer = z.object({ version: versionAnswer, cap, quietHours, leaders, replies });
const shown = showing((policy: Policy) => ({ version: versionOf(policy), ...policy }));

export const policyRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/policy',
    summary: 'Read the rules on what people receive, what leaders may send, and where replies go',
    right: 'read the policy',
    answer,
    handle: async ({ app, actor }) => shown(await getPolicy(app, actor)),
  }),
  route({
    method: 'PATCH',
    path: '/policy',
    summary: 'Change the policy. Omitted keys are kept, and null turns a rule off',
    right: 'change the policy',
    body: z
      .strictObject({ cap, quietHours, leaders: leaders.partial().nullable(), replies: replies.nullable() })
      .partial(),
    answer,
    conditional: true,
    handle: async ({ app, actor, body, seen }) => shown(await patchPolicy(app, actor, body, seen)),
  }),
];
