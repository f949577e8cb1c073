import { z } from 'zod';
import type { MessageData } from '../../domain/content/message-data.js';
import { limits } from '../../domain/people/subscriber-limits.js';

const value = z.union([z.string().max(limits.fieldChars), z.number(), z.boolean(), z.null()], {
  error: 'expected text, a number, true, false or null',
});

const charsIn = (data: MessageData): number =>
  Object.entries(data).reduce((sum, [name, each]) => sum + name.length + String(each).length, 0);

/** It has the limits of a person's custom fields. */
export const dataInput: z.ZodType<MessageData> = z
  .record(z.string().min(1).max(limits.keyChars), value)
  .refine((data) => Object.keys(data).length <= limits.fields, `expected at most ${limits.fields} values`)
  .refine((data) => charsIn(data) <= limits.allFieldsChars, `expected at most ${limits.allFieldsChars} characters`)
  .describe('Values for {{data.NAME}}. They are always text, never markup');
