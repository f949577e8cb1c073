import { z } from 'zod';
import {
  decisionKinds,
  maxOfEachKind,
  readInUse,
  readOverview,
  setupSteps,
} from '../../../../../application/reports/overview.js';
import { channels } from '../../../../../domain/kernel/channel.js';
import { showReason } from '../../../../../domain/kernel/reason.js';
import { ok } from '../../../../../domain/kernel/result.js';
import { type Route, route } from '../../frame/route.js';
import { timeAnswer } from '../../frame/schemas.js';
import { optionalReasonFields, reasonFields, showOptionalReason } from '../kernel/reasons.js';

const channelAnswer = z.object({
  channel: z.enum(channels),
  sender: z.string(),
  state: z
    .enum(['ready', 'waiting', 'down', 'undriven', 'off'])
    .describe('undriven: no process sends on it. off: nor has this one its settings'),
  detail: z.string().nullable(),
  ...optionalReasonFields('Why it is down'),
  waitUntil: timeAnswer.nullable().describe('The end of a wait that the provider imposed'),
  rate: z.number().nullable().describe('Messages a second'),
  paidRate: z.number().nullable(),
  stall: z
    .object({ seconds: z.int(), ...reasonFields })
    .nullable()
    .describe('Set once due work has made no progress for a minute'),
});

const decisionAnswer = z.object({
  kind: z.enum(decisionKinds),
  id: z.string().nullable().describe('The broadcast or the post'),
  count: z.int().describe('The recipients, posts or dead letters that wait'),
  ...optionalReasonFields(),
});

export const overviewRoutes = (): Route[] => [
  route({
    method: 'GET',
    path: '/overview',
    summary: "Each sender's state, what needs a decision, and a new installation's next step",
    right: 'see the overview',
    answer: z.object({
      channels: z.array(channelAnswer),
      decisions: z.array(decisionAnswer).describe(`The newest ${maxOfEachKind} of each kind; failed posts for a week`),
      nextStep: z.enum(setupSteps).nullable(),
    }),
    async handle({ app, actor }) {
      const found = await readOverview(app, actor);
      if (!found.ok) return found;
      const shown = found.value.channels.map(
        ({ channel, sender, state, detail = null, cause, waitUntil = null, rate = null, paidRate = null, stall }) => {
          const shownStall = stall ? { seconds: stall.seconds, ...showReason(stall.reason) } : null;
          return {
            channel,
            sender,
            state,
            detail,
            ...showOptionalReason(cause),
            waitUntil,
            rate,
            paidRate,
            stall: shownStall,
          };
        },
      );
      const decisions = found.value.decisions.map((open) => ({ ...open, ...showOptionalReason(open.reason) }));
      return ok({ ...found.value, channels: shown, decisions });
    },
  }),
  route({
    method: 'GET',
    path: '/overview/in-use',
    summary: "Which optional parts hold anything, and so have a place in the console's menu",
    right: 'see the overview',
    answer: z.object({ deals: z.boolean().describe('There is a deal, a parked request or a dead letter') }),
    handle: ({ app, actor }) => readInUse(app, actor),
  }),
];
