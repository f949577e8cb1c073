import { z } from 'zod';

export const senderInput = z.string().min(1).max(64).describe('A name from GET /senders; `default` if not given');

export const count = z.int().min(0);

/** A blank one is no search. */
export const searchInput = z
  .string()
  .trim()
  .max(256)
  .transform((text) => text || undefined)
  .optional();
