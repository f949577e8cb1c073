import { z } from 'zod';
import type { Audience, Segment } from '../../../../../domain/audiences/audience.js';
import { spanOf } from '../../../../../domain/people/field-values.js';
import { subscriberRoles } from '../../../../../domain/people/profile.js';
import { identifier } from '../../frame/schemas.js';

const maxLists = 100;
const maxSegmentFields = 50;
const maxAlternatives = 1000;

export const fieldValue = z.union([z.string(), z.number(), z.boolean()], 'expected a string, a number or a boolean');

const bound = z.union([z.number(), z.string()]).optional();

const range = z
  .strictObject({ min: bound, max: bound })
  .refine((bounds) => {
    const span = spanOf(bounds);
    return span !== undefined && span.from <= span.to;
  }, 'expected min, max or both, in order: numbers, or dates such as 2026-12-31')
  .describe('Inclusive. It finds text that reads as a number or a date too');

const fieldCondition = z.union(
  [
    fieldValue,
    z.strictObject({ in: z.array(fieldValue).min(1, 'expected at least one value').max(maxAlternatives) }),
    z.strictObject({ present: z.boolean() }),
    range,
  ],
  'expected a value, {in: [values]}, {present: true or false}, or {min, max} with numbers or dates in order',
);

/** A name is typed, and also stands in a path, where dots alone would mean something else. */
export const segmentName = z.string().trim().normalize().min(1).max(100).regex(/[^.]/, 'expected more than dots');

const days = z.int().min(1).max(36_500);

const engagement = z
  .strictObject({
    broadcastId: identifier,
    received: z.boolean().optional().describe('It was sent and did not bounce. Someone in doubt is neither'),
    opened: z.boolean().optional(),
    clicked: z.boolean().optional(),
  })
  .describe('A false also holds for those whom the broadcast was not for. Machines do not count');

export const segmentInput: z.ZodType<Segment> = z
  .strictObject({
    funnelStageMin: z.int().optional(),
    funnelStageMax: z.int().optional(),
    inactiveDays: days.optional(),
    joinedWithinDays: days.optional(),
    role: z.enum(subscriberRoles).optional(),
    fields: z
      .record(identifier, fieldCondition)
      .refine((fields) => Object.keys(fields).length <= maxSegmentFields, `expected at most ${maxSegmentFields} fields`)
      .optional(),
    engagement: engagement.optional(),
    anyOf: z
      .array(z.lazy(() => segmentInput))
      .min(1, 'expected at least one segment')
      .optional(),
    saved: segmentName.optional().describe('The name of a saved segment, which must hold too'),
    definition: z
      .lazy(() => segmentInput)
      .optional()
      .describe('The copy of that saved segment. Vestnik sets it, and ignores what a request gives'),
  })
  .refine(({ funnelStageMin = -Infinity, funnelStageMax = Infinity }) => funnelStageMin <= funnelStageMax, {
    path: ['funnelStageMin'],
    error: 'expected no more than funnelStageMax',
  })
  .meta({ id: 'Segment', description: 'All of its conditions must hold' });

const oneScope = 'exactly one of leaderId, lists and everyone';

export const audienceInput = z
  .strictObject({
    leaderId: identifier.optional(),
    lists: z.array(identifier).min(1, 'expected at least one list').max(maxLists).optional(),
    everyone: z.literal(true).optional(),
    excludeLists: z.array(identifier).max(maxLists).optional().describe('Leaves out whoever is on any of these'),
    segment: segmentInput.optional(),
  })
  .refine(({ segment, excludeLists, ...scopes }) => Object.keys(scopes).length === 1, `expected ${oneScope}`)
  .describe(`Names ${oneScope}`) as z.ZodType<Audience>;
