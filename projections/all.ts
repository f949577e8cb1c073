import { amendmentProjection } from './amendments.js';
import { broadcastProjection } from './broadcasts.js';
import { chatProjection } from './deal-chats.js';
import { deadLetterProjection } from './deal-dead-letters.js';
import { failureProjection } from './failures.js';
import { ledgerProjection } from './ledger.js';
import { listProjection } from './lists.js';
import { assetProjection, linkProjection, templateProjection } from './mail-library.js';
import { engagementProjection, sentTimelineProjection } from './mail-statistics.js';
import { messageProjection } from './messages.js';
import { paceProjection } from './pace.js';
import { progressProjections } from './progress.js';
import type { Projection } from './projection.js';
import { telegramChatProjection } from './publication-chats.js';
import { seriesProjection } from './publication-series.js';
import { publicationProgressProjection, publicationProjection } from './publications.js';
import { sendingProjection, unknownRecipientsProjection } from './sendings.js';
import { sourcePolicyProjection } from './source-policies.js';
import { subscriberProjection } from './subscriber-projection.js';

export const projections: readonly Projection[] = [
  subscriberProjection,
  broadcastProjection,
  ledgerProjection,
  amendmentProjection,
  messageProjection,
  failureProjection,
  paceProjection,
  sendingProjection,
  unknownRecipientsProjection,
  listProjection,
  sourcePolicyProjection,
  ...progressProjections,
  chatProjection,
  deadLetterProjection,
  templateProjection,
  assetProjection,
  linkProjection,
  engagementProjection,
  sentTimelineProjection,
  publicationProjection,
  publicationProgressProjection,
  seriesProjection,
  telegramChatProjection,
];
