import { amendmentProjection } from './amendments.js';
import { broadcastProjection } from './broadcasts.js';
import { failureProjection } from './failures.js';
import { ledgerProjection } from './ledger.js';
import { messageProjection } from './messages.js';
import { paceProjection } from './pace.js';
import { peopleProjections } from './people-projections.js';
import { progressProjections } from './progress.js';
import { dealProjections } from './deal-projections.js';
import { mailProjections } from './mail-projections.js';
import { publicationProjections } from './publication-projections.js';
import type { Projection } from './projection.js';
import { sendingProjection, unknownRecipientsProjection } from './sendings.js';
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
  ...peopleProjections,
  ...progressProjections,
  ...dealProjections,
  ...mailProjections,
  ...publicationProjections,
];
