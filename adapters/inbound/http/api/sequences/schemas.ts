import { z } from 'zod';
import { channelRules } from '../../../../../application/content/channels.js';
import { mailContentAnswer } from '../../../../../application/content/mail/content.js';
import { contentAnswer } from '../../../../../application/content/telegram/content-schema.js';
import { sequenceVersion } from '../../../../../application/sequences/commands.js';
import type { EnrolmentView } from '../../../../../application/sequences/person.js';
import type { SequenceSummary, SequenceView } from '../../../../../application/sequences/queries.js';
import type { GivenStep } from '../../../../../application/sequences/vetting.js';
import { trackingOf } from '../../../../../domain/broadcasts/broadcast.js';
import { type ChannelName, channels } from '../../../../../domain/kernel/channel.js';
import { defaultSender } from '../../../../../domain/kernel/sender.js';
import { categories } from '../../../../../domain/people/consent.js';
import { isStartTag } from '../../../../../domain/people/start-tag.js';
import { limits } from '../../../../../domain/people/subscriber-limits.js';
import { departures, isUnderWay } from '../../../../../domain/sequences/enrolment.js';
import type { Sequence } from '../../../../../domain/sequences/sequence.js';
import type { Step } from '../../../../../domain/sequences/step.js';
import { formatOptionalTime, formatTime, identifier, timeAnswer, versionAnswer } from '../../frame/schemas.js';
import { fieldValue, segmentInput } from '../audiences/schemas.js';
import { trackingInput } from '../broadcasts/schemas.js';
import { optionalReasonFields, showOptionalReason } from '../kernel/reasons.js';
import { byChannel, count, senderInput } from '../kernel/schemas.js';
import { eventName } from '../../../../../application/sequences/event-schema.js';

const maxSteps = 50;
const maxWaitSeconds = 3 * 366 * 86_400;

const stage = z.int().min(0).max(limits.funnelStage);
const listNames = z.array(identifier).max(limits.lists);

const trigger = z.discriminatedUnion(
  'type',
  [
    z.strictObject({
      type: z.literal('started'),
      tag: z
        .string()
        .refine(isStartTag, 'expected up to 64 Latin letters, digits, _ and -, and not exactly 43 as in an invite link')
        .optional()
        .describe('Only /start with this tag'),
      sender: senderInput.optional().describe('Only this bot; any by default'),
    }),
    z.strictObject({ type: z.literal('list-joined'), list: identifier }),
    z.strictObject({ type: z.literal('stage-reached'), stage }),
    z.strictObject({
      type: z.literal('event'),
      name: eventName,
      repeat: z.boolean().optional().describe('A person enters again for each event'),
    }),
  ],
  'expected started, list-joined, stage-reached or event',
);

const wait = z.strictObject({
  seconds: z.number().min(0).max(maxWaitSeconds).default(0),
  until: z
    .string()
    .regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'expected a time of day, such as 09:30')
    .optional()
    .describe("Then goes on waiting until this time of day, in the person's zone"),
});

const set = z
  .strictObject({
    fields: z
      .record(identifier, fieldValue.nullable())
      .optional()
      .describe('Null removes one. Text may have placeholders'),
    lists: listNames.optional().describe('To join'),
    removeLists: listNames.optional(),
    funnelStage: stage.optional(),
  })
  .refine((changes) => Object.keys(changes).length > 0, 'expected fields, lists, removeLists or funnelStage');

const sendOn = (channel: ChannelName, named: z.ZodType<ChannelName>): z.ZodType & z.core.$ZodTypeDiscriminable =>
  z.strictObject({
    channel: named,
    sender: senderInput.optional(),
    category: z.enum(categories).optional().describe('Marketing by default'),
    content: channelRules[channel].schemas.broadcast,
    tracking: trackingInput,
  });

/** An empty segment matches everyone, which as an exit would end every enrolment at once. */
const exitWhen = segmentInput.refine((segment) => Object.keys(segment).length > 0, 'expected a condition, or null');

const stepInput = z
  .strictObject({
    id: identifier.optional().describe('Of a present step that this one is. Leave it out for a new step'),
    send: byChannel(sendOn).optional(),
    wait: wait.optional(),
    set: set.optional(),
    if: segmentInput.optional().describe('Whoever does not match it passes this step by'),
  })
  .refine(
    (step) => [step.send, step.wait, step.set].filter(Boolean).length === 1,
    'expected exactly one of send, wait and set',
  ) as z.ZodType<GivenStep>;

export const sequenceInput = z.strictObject({
  name: z.string().trim().min(1).max(200),
  active: z.boolean().optional().describe('Off by default. Turning it on enrols nobody'),
  trigger,
  steps: z.array(stepInput).min(1, 'expected at least one step').max(maxSteps),
  exitWhen: exitWhen.nullable().optional().describe('Whoever matches it leaves'),
});

const stepAnswer = z.object({
  id: z.string(),
  send: z
    .object({
      channel: z.enum(channels),
      sender: z.string(),
      category: z.enum(categories),
      content: z.union([mailContentAnswer, contentAnswer]),
      tracking: z.object({ opens: z.boolean(), clicks: z.boolean() }),
    })
    .optional(),
  wait: wait.optional(),
  set: set.optional(),
  if: segmentInput.optional(),
});

const showStep = (step: Step): z.output<typeof stepAnswer> => ({
  ...step,
  send:
    'send' in step
      ? { ...step.send, sender: step.send.sender ?? defaultSender, tracking: trackingOf(step.send) }
      : undefined,
});

const sequenceStatus = z
  .enum(['active', 'paused', 'stopped'])
  .describe('A fault or a restore stops it: people enter, and nobody moves until it is resumed');

const statusOf = ({ active, stoppedBy }: Sequence): z.output<typeof sequenceStatus> =>
  active ? (stoppedBy ? 'stopped' : 'active') : 'paused';

export const summaryAnswer = z.object({
  id: z.string(),
  version: versionAnswer,
  name: z.string(),
  active: z.boolean(),
  status: sequenceStatus,
  ...optionalReasonFields(),
  trigger,
  steps: z.array(stepAnswer),
  exitWhen: segmentInput.nullable(),
  stats: z.object({ entered: count, underWay: count, finished: count, left: count }),
  enrolling: count.nullable().describe('The size of an audience that is still being enrolled'),
  createdAt: timeAnswer,
});

export const showSummary = (view: SequenceSummary): z.output<typeof summaryAnswer> => ({
  id: view.id,
  version: sequenceVersion(view),
  name: view.name,
  active: view.active,
  status: statusOf(view),
  ...showOptionalReason(view.stoppedBy),
  trigger: view.trigger,
  steps: view.steps.map(showStep),
  exitWhen: view.exitWhen,
  stats: view.people,
  enrolling: view.admission?.count ?? null,
  createdAt: formatTime(view.createdAt),
});

const stepStats = z.object({
  waiting: count.describe('Those who are at this step now'),
  ...{ sent: count, failed: count, skipped: count, unknown: count, opened: count, clicked: count },
  left: count.describe('Those who left the sequence at this step'),
});

export const sequenceAnswer = summaryAnswer.extend({
  stepStats: z.record(z.string(), stepStats).describe("By each step's id"),
});

export const showSequence = (view: SequenceView): z.output<typeof sequenceAnswer> => ({
  ...showSummary(view),
  stepStats: view.stepStats,
});

export const enrolmentAnswer = z.object({
  sequenceId: z.string(),
  sequenceName: z.string(),
  sequenceStatus,
  status: z.enum(['under-way', 'finished', 'left']),
  why: z.enum(departures).nullable().describe('Why they left'),
  stepId: z.string(),
  stepNumber: z.int().nullable().describe('From 1. Null if that step has been removed'),
  stepCount: z.int(),
  waitsFor: z.enum(['time', 'answer', 'turn']).nullable().describe('An answer is their consent or their confirmation'),
  dueAt: timeAnswer.nullable(),
  enteredAt: timeAnswer,
  endedAt: timeAnswer.nullable(),
});

export function showEnrolment(view: EnrolmentView): z.output<typeof enrolmentAnswer> {
  const { sequence, status, step, dueAt = 0 } = view;
  const going = isUnderWay(view);
  return {
    sequenceId: sequence.id,
    sequenceName: sequence.name,
    sequenceStatus: statusOf(sequence),
    status: status === 'finished' || status === 'left' ? status : 'under-way',
    why: view.why ?? null,
    stepId: step,
    stepNumber: sequence.steps.findIndex(({ id }) => id === step) + 1 || null,
    stepCount: sequence.steps.length,
    waitsFor: !going ? null : dueAt === 0 ? 'turn' : status === 'waiting' ? 'time' : 'answer',
    dueAt: formatOptionalTime(dueAt || null),
    enteredAt: formatTime(view.enteredAt),
    endedAt: formatOptionalTime(going ? null : view.movedAt),
  };
}
