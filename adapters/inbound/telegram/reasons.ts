import type { Reason } from '../../../domain/kernel/reason.js';
import { wordReason } from '../wording/reasons.js';
import { excerpt, type Say } from './words.js';

/** A provider's own words may be long, and a message has only so much room. */
export const shortReason = (reason: Reason, say: Say, max = 200): string => excerpt(wordReason(reason, say), max);

export const reasonLine = (reason: Reason, say: Say, max?: number): string =>
  `${say('Причина', 'Cause')}: ${shortReason(reason, say, max)}`;
