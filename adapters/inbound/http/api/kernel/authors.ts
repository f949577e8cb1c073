import { z } from 'zod';

export const authorAnswer = z
  .object({
    kind: z.enum(['user', 'key', 'subscriber', 'system']),
    id: z.string().describe("The operator's token and the shell are the key `operator`"),
    name: z.string().nullable().describe('As it is now. Someone who was erased has none'),
  })
  .meta({ id: 'Author' });
