import { chatProjection } from './deal-chats.js';
import { deadLetterProjection } from './deal-dead-letters.js';
import type { Projection } from './projection.js';

export const dealProjections: readonly Projection[] = [chatProjection, deadLetterProjection];
