import { z } from 'zod';

export const crmVariables = z.object({ KAFKA_BROKERS: z.string().optional() });

export interface CrmSettings {
  secrets: string[];
}

export const crmSettings = (_env: z.output<typeof crmVariables>): CrmSettings => ({ secrets: [] });
