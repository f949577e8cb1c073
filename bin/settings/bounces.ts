import { z } from 'zod';

export const bounceVariables = z.object({ POSTFIX_LOG: z.string().optional() });

export interface BounceSettings {
  secrets: string[];
}

export const bounceSettings = (_env: z.output<typeof bounceVariables>): BounceSettings => ({ secrets: [] });
