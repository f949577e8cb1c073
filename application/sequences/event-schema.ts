import { z } from 'zod';
import { dataInput } from '../content/data-schema.js';

export const eventName = z.string().trim().normalize().min(1).max(100);

export const customEventInput = z.strictObject({ name: eventName, data: dataInput.optional() });
