import type { Feature } from './feature.js';
import { postChanges } from './posts/change-flows.js';
import { postActions } from './posts/post-actions.js';
import { postWizard } from './posts/post-flow.js';
import { postList } from './posts/post-list.js';
import { admin } from './screens/admin.js';
import { broadcastList } from './screens/broadcast-list.js';
import { broadcastRecall } from './screens/broadcast-recall.js';
import { consent } from './screens/consent.js';
import { funnel } from './screens/funnel.js';
import { invite } from './screens/invite.js';
import { menu } from './screens/menu.js';
import { partners } from './screens/partners.js';
import { start } from './screens/start.js';
import { broadcastWizard } from './wizard/broadcast-flow.js';
import { correctBroadcastWizard } from './wizard/correct-broadcast-flow.js';
import { fixWizard } from './wizard/fix-flow.js';

/** In the order of the menu and of the command list. */
export const features: readonly Feature[] = [
  start,
  menu,
  broadcastWizard,
  fixWizard,
  correctBroadcastWizard,
  broadcastList,
  broadcastRecall,
  postWizard,
  postList,
  postActions,
  postChanges,
  partners,
  funnel,
  invite,
  consent,
  admin,
];
