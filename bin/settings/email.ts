import { z } from 'zod';

export const emailVariables = z.object({ SMTP_URL: z.string().optional() });

export interface EmailSettings {
  secrets: string[];
}

export const emailSettings = (_env: z.output<typeof emailVariables>): EmailSettings => ({ secrets: [] });
