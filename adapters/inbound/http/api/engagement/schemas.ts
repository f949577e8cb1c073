import { z } from 'zod';

export const pollAnswer = z
  .object({
    question: z.string(),
    voters: z.int(),
    options: z.array(z.object({ text: z.string(), votes: z.int() })),
  })
  .nullable()
  .describe('The votes of all its copies, if it is a poll');
