import { z } from 'zod';
import { canonicalGuid, canonicalId } from '../../../../../application/deals/dotnet-values.js';
import { actionStatuses, cardTypes, type CardView } from '../../../../../domain/deals/card.js';
import { formatOptionalTime, formatTime, identifier, timeAnswer } from '../../frame/schemas.js';

export const guidInput = z
  .string()
  .refine((text) => canonicalGuid(text) !== undefined, 'expected a Guid')
  .transform(canonicalId);

export const userIdInput = identifier.transform(canonicalId);

export const dealParams = z.object({ dealId: guidInput });

/** The parameters of every route that a member token opens. */
export const viewerQuery = {
  as: userIdInput.optional().describe('Whose view; with a member token, its user by default'),
  token: z.string().optional().describe('A member token, where a header cannot be sent'),
  access_token: z.string().optional().describe('The same as token'),
};

export const dealAnswer = z.object({
  dealId: z.string(),
  members: z.array(z.object({ userId: z.string(), role: z.string().nullable() })),
  lastSeq: z.int(),
});

export const messageAnswer = z.object({
  seq: z.int(),
  cardType: z.enum(cardTypes),
  category: z.enum(['TargetAction']),
  actionStatus: z.enum(actionStatuses),
  text: z.string(),
  actionable: z.boolean(),
  overdue: z.boolean(),
  isSystem: z.boolean(),
  createdAt: timeAnswer,
  sourceEventId: z.string(),
  payload: z.object({
    dealId: z.string(),
    documentId: z.string(),
    documentType: z.string(),
    title: z.string(),
    requestComment: z.string().nullable(),
    dueAt: timeAnswer.nullable(),
  }),
});

export const showMessage = (view: CardView): z.output<typeof messageAnswer> => ({
  ...view,
  createdAt: formatTime(view.createdAt),
  payload: { ...view.payload, dueAt: formatOptionalTime(view.payload.dueAt) },
});
