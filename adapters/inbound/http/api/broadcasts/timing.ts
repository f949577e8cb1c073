import { z } from 'zod';
import type { Waiting } from '../../../../../application/broadcasts/waves.js';
import { waitCodes } from '../../../../../domain/broadcasts/timing.js';
import { formatWall, parseWall } from '../../../../../domain/kernel/wall-clock.js';
import { formatTime, timeAnswer } from '../../frame/schemas.js';
import { sendAtInput } from '../kernel/schemas.js';

const localForm = 'expected a date and a time without an offset, such as 2027-01-10T10:00';

const localTime = z
  .string()
  .regex(/^\d{4}-\d\d-\d\dT\d\d:\d\d(:00)?$/, { error: localForm, abort: true })
  .transform((text) => text.slice(0, 16))
  // Date.parse takes 30 February for a day in March.
  .refine((text) => !Number.isNaN(parseWall(text)) && formatWall(parseWall(text)) === text, localForm);

export const timeFields = {
  sendAt: sendAtInput.describe('Null, absent or in the past means now'),
  sendAtLocal: localTime
    .nullable()
    .optional()
    .describe("In place of sendAt: that time in each person's zone. Where it has passed, they get it now"),
};

export const withOneOfTheTimes = <Schema extends z.ZodType<z.output<z.ZodObject<typeof timeFields>>>>(
  schema: Schema,
): Schema =>
  schema.refine(({ sendAt, sendAtLocal }) => typeof sendAt !== 'number' || !sendAtLocal, {
    path: ['sendAtLocal'],
    error: 'expected either sendAt or sendAtLocal',
  });

export const waitingAnswer = z
  .object({
    count: z.int(),
    reasonCode: z.enum(waitCodes).describe('What the last of them wait for'),
    nextAt: timeAnswer,
    lastAt: timeAnswer,
  })
  .nullable()
  .describe('Those who wait for their quiet hours to end or for their local time, and when the first and last can go');

export const showWaiting = (waiting: Waiting | null | undefined): z.output<typeof waitingAnswer> =>
  waiting ? { ...waiting, nextAt: formatTime(waiting.nextAt), lastAt: formatTime(waiting.lastAt) } : null;
